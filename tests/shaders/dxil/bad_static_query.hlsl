// Nothing would allocate a static ray query that outlives a call.
//! compile lib_6_5
static RayQuery<RAY_FLAG_NONE> query;

export bool advance() {
    return query.Proceed(); //! error: a static ray query
}

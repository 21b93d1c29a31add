// Such a static is cleared one member at a time, so its size has a limit.
RWStructuredBuffer<int> results : register(u0);

struct Reader {
    StructuredBuffer<int> source;
    int position;
};

static Reader readers[4000000]; //! error: passes the limit

[numthreads(1, 1, 1)]
void main() {
    results[0] = readers[1].position;
}

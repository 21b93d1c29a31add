// Only some stages have hit objects, and one alone may reorder its threads.
//! compile lib_6_9
void make() {
    dx::HitObject::MakeNop(); //! error: ray generation, closest-hit and miss shaders alone
}
struct [raypayload] Payload {
    float value : read(caller) : write(miss);
};

[shader("intersection")]
void intersect() {
    make();
}

[shader("miss")]
void miss(inout Payload payload) {
    dx::MaybeReorderThread(1, 1); //! error: ray generation shaders alone
}

export bool is_hit(dx::HitObject hit) { //! error: cannot take or return a hit object
    return hit.IsHit();
}

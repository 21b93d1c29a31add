// An `auto` variable has no type until its initialiser ends.
//! flags -HV 202x
static const auto COUNT = COUNT; //! error: own initialiser

[numthreads(1, 1, 1)]
void main() {
    auto total = 1 + total; //! error: own initialiser
    auto size = sizeof(size); //! error: own initialiser
}

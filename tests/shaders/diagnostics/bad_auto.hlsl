// An `auto` variable has no type until its initialiser ends, and then one that could be written.
//! flags -HV 202x
static const auto COUNT = COUNT; //! error: own initialiser

void nothing() {}

[numthreads(1, 1, 1)]
void main() {
    auto total = 1 + total; //! error: own initialiser
    auto size = sizeof(size); //! error: own initialiser
    auto result = nothing(); //! error: incomplete
    auto text = "text"; //! error: only globally
}

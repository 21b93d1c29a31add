// A string that is initialised with itself is no format.
string format = format;

[numthreads(1, 1, 1)]
void main() {
    printf(format); //! error: must be a string that never changes
}

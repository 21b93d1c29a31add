// A call needs exactly one best overload.
void pick(int a, float b) {}
void pick(float a, int b) {}

[numthreads(1, 1, 1)]
void main() {
    int one = 1;
    pick(one, one); //! error: ambiguous
    pick(one); //! error: pick
}

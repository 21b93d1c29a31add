// Parsing resumes after a broken statement.

[numthreads(1, 1, 1)]
void main() {
    int a = 1 +; //! error: expected
    int b = 2;
    int c = b * unknown; //! error: unknown
}

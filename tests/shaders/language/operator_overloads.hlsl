// Member operators: arithmetic, comparison, subscript and call.
//! expect u0 = -5 10 1 7
RWStructuredBuffer<int> results : register(u0);
struct Complex {
    int real, imaginary;
    Complex operator*(Complex other) {
        Complex result = {real * other.real - imaginary * other.imaginary,
                          real * other.imaginary + imaginary * other.real};
        return result;
    }
    bool operator<(Complex other) { return real < other.real; }
    int operator[](int index) { return index ? imaginary : real; }
    int operator()(int x) { return real + imaginary * x; }
};

[numthreads(1, 1, 1)]
void main() {
    Complex a = {1, 2}, b = {3, 4};
    results[0] = (a * b)[0];
    results[1] = (a * b)[1];
    results[2] = a < b;
    results[3] = a(3);
}

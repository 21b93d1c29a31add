// What constexpr and const methods refuse.
//! flags -HV 202x
int uniform_value;
int plain(int n) { return n; }
constexpr int endless(int n) { return endless(n + 1); }

constexpr int a;                 //! error: needs a constant initialiser
constexpr int b = uniform_value; //! error: needs a constant initialiser
constexpr int c = plain(1);      //! error: needs a constant initialiser
constexpr int d = endless(1);    //! error: needs a constant initialiser
constexpr int spins() { for (;;) {} return 0; }
constexpr int unset() { int n; return n; }
constexpr int outside() { int pair[2]; for (int i = 0; i < 3; i++) pair[i] = 1; return pair[0]; }
constexpr int g = spins();       //! error: needs a constant initialiser
constexpr int h = unset();       //! error: needs a constant initialiser
constexpr int i = outside();     //! error: needs a constant initialiser
void f(constexpr int n) {}       //! error: a parameter cannot be 'constexpr'

struct S {
    constexpr int field; //! error: must be static
    int value;
    void set() { value = 1; }
    void assigns() const { value = 1; } //! error: read-only
    void calls() const { set(); }       //! error: 'set' is not const
};

[numthreads(1, 1, 1)]
void main() {
    constexpr int e = 1;
    e = 2; //! error: it is const
}

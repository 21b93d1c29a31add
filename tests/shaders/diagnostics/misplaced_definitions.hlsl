// A type cannot be defined in a signature, and never sees the parameters of a template near it.
void plain(struct A { int x; } a) {} //! error: cannot be defined
template <typename T, typename U = struct B { T x; }> void defaulted(); //! error: cannot be defined
template <typename T, enum C { SIZE = 4 } N> void counted(); //! error: cannot be defined

template <typename T> void named(struct Later later);
struct Later { T x; }; //! error: 'T'

template <typename T> int twice();
template <> template <typename U> int twice<int>() { return sizeof(U); } //! error: second

struct Holder { static int count; static const int table[2]; };
float Holder::count = 1; //! error: was declared as 'int'
const int Holder::table[] = {1, 2};

[numthreads(1, 1, 1)]
void main() {}

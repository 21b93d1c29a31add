// Which of two things with one name is meant.
//! expect u0 = 2 5 2 2 2 7 5 1 3 2 4
RWStructuredBuffer<int> results : register(u0);

// What a directive brings in seems to be declared out where the two namespaces meet.
namespace Far {
static int value = 1;
int pick(int x) { return 1; }
}
namespace Near {
static int value = 2;
int pick(float x) { return 2; }
int read() { using namespace Far; return value; }
int call(int x) { using namespace Far; return pick(x); }
}
struct Holder {
    int value;
    int read() { using namespace Far; return value; }
};
namespace Both {
using namespace Far;
int pick(float x) { return 2; }
int call(int x) { return pick(x); }
}

// A base that depends on a parameter hides nothing.
static const int LIMIT = 7;
struct Base { static const int LIMIT = 1; static const int N = 1; static const int ONLY = 3; };
template <typename T, int N> struct Dependent : T {
    static int limit() { return LIMIT; }
    static int n() { return N; }
    static int only() { return ONLY; }
};
template <typename T> struct Plain : Base { static int limit() { return LIMIT; } };

namespace Early {
template <typename T> struct Box { static int limit(); };
template <typename T> int Box<T>::limit() { return LIMIT - 5; }
static const int LIMIT = 100;

struct Shape { int sides; };
int count(Shape shape) { return shape.sides; }
}
struct Square : Early::Shape {};

[numthreads(1, 1, 1)]
void main() {
    int whole = 0;
    Holder holder = {5};
    Square square = {4};
    results[0] = Near::read();
    results[1] = holder.read();
    results[2] = Near::call(whole);
    results[3] = Both::call(whole);
    results[4] = Both::pick(whole);
    results[5] = Dependent<Base, 5>::limit();
    results[6] = Dependent<Base, 5>::n();
    results[7] = Plain<int>::limit();
    results[8] = Dependent<Base, 5>::only();
    results[9] = Early::Box<int>::limit();
    results[10] = count(square);
}

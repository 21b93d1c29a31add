// Templates, and their members, that are defined or specialised outside their scope.
//! expect u0 = 2 3 1 10 20 30 8 12 16 6
RWStructuredBuffer<int> results : register(u0);

template <typename T> struct Box {
    static int count;
    static int pick(int x);
    static int pick(float x) { return 3; }
};
template <typename T> struct Box<T[2]> { static int pick(int x); };
template <typename T> int Box<T>::count = 10;
template <typename T> int Box<T>::pick(int x) { return 1; }
template <typename T> int Box<T[2]>::pick(int x) { return 30; }
template <> int Box<int>::count = 20;
template <> int Box<int>::pick(int x) { return 2; }

typedef int Word;
namespace Space {
typedef int4 Word;
template <typename T> struct Later;
}
template <typename T> struct Space::Later { T pair[2]; };
template <> struct Space::Later<bool> { Word word; };

struct Outer { template <typename T> struct Inner { T one; }; };
template <> struct Outer::Inner<int> { int3 three; };

struct Table { static const int SIZE = 2; static const int items[SIZE]; };
const int Table::items[SIZE] = {SIZE, 3 * SIZE};

[numthreads(1, 1, 1)]
void main() {
    int whole = 0;
    results[0] = Box<int>::pick(whole);
    results[1] = Box<int>::pick(0.5f);
    results[2] = Box<float>::pick(whole);
    results[3] = Box<float>::count;
    results[4] = Box<int>::count;
    results[5] = Box<int[2]>::pick(whole);
    results[6] = sizeof(Space::Later<int>);
    results[7] = sizeof(Outer::Inner<int>);
    results[8] = sizeof(Space::Later<bool>);
    results[9] = Table::items[1];
}

// An object is evaluated even for a static member, and a comma may be overloaded.
//! expect u0 = 2 1 3 2 4 1 7 1
RWStructuredBuffer<int> results : register(u0);

static int calls = 0;
struct Thing {
    static const int SIZE = 2;
    enum { KIND = 3 };
    static int total;
    int operator,(int right) { return right + 5; }
};
int Thing::total = 0;

Thing make() {
    calls++;
    Thing thing;
    return thing;
}

// Without 16-bit types, `1.0h` is a float.
int pick(float x) { return 1; }
int pick(half x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = make().SIZE;
    results[1] = calls;
    results[2] = make().KIND;
    results[3] = calls;
    Thing things[2];
    int index = 0;
    things[index++].total = 4;
    results[4] = Thing::total;
    results[5] = index;
    results[6] = (things[0], 2);
    results[7] = pick(1.0h);
}

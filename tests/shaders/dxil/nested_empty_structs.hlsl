// A struct of 2^40 empty members takes no time, whether it is split or passed by pointer.
//! compile lib_6_3
//! lists addrspace\(3\) global \[4 x i32\]
#define TWICE(Outer, Inner) struct Outer { Inner a, b; };
#define FOUR(Outer, Inner) TWICE(Outer##1, Inner) TWICE(Outer##2, Outer##1) \
                           TWICE(Outer##3, Outer##2) TWICE(Outer, Outer##3)
struct Empty {};
FOUR(A, Empty) FOUR(B, A) FOUR(C, B) FOUR(D, C) FOUR(E, D)
FOUR(F, E) FOUR(G, F) FOUR(H, G) FOUR(I, H) FOUR(J, I)

struct Holder {
    J nothing;
    int values[4];
};

groupshared Holder held;

void fill(inout Holder holder);

export int read_both(uint i) {
    Holder local;
    fill(local);
    return local.values[i] + held.values[i];
}

// Two values of one enum keep its type, so flags can be combined without a cast.
//! buffer t1 = 2
//! expect u0 = 3 1 100 -3 7
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

enum Flags { LIT = 1, SHADOWED = 2, FOGGED = 4 };

int which(Flags flags) { return 1; }
int which(int number) { return 100; }

[numthreads(1, 1, 1)]
void main() {
    Flags given = (Flags)inputs[0];
    Flags both = given | LIT;
    results[0] = both;
    results[1] = which(LIT | SHADOWED);
    results[2] = which(given | 1);
    Flags others = ~given;
    results[3] = others;
    both |= FOGGED;
    results[4] = both;
}

// A static has its constant value even if no path passes its declaration.
//! buffer t1 = 1
//! expect u0 = 4 6
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    switch (inputs[0]) {
    case 0:
        break;
        static const int table[2] = {3, 4};
        static int total = 5;
    case 1:
        results[0] = table[inputs[0]];
        results[1] = ++total;
    }
}

// Cases fall through, also out of a default in the middle.
//! expect u0 = 11 10 1000 1100 1100
RWStructuredBuffer<int> results : register(u0);

[numthreads(5, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    int sum = 0;
    switch (id) {
    case 0: sum += 1;
    case 1: sum += 10; break;
    default: sum += 100;
    case 2: sum += 1000;
    }
    results[id] = sum;
}

// A buffer's counter follows it into a function.
//! buffer u1 = 1
//! counter u0 u1
//! expect u0 = _ 5 6
//! expect u1 = 3
RWStructuredBuffer<int> results : register(u0);
void push(RWStructuredBuffer<int> list, int value) { list[list.IncrementCounter()] = value; }

[numthreads(1, 1, 1)]
void main() {
    push(results, 5);
    push(results, 6);
}

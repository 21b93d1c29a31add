// DecrementCounter gives the new value, and Append writes at the old one.
//! buffer u1 = 0*3
//! buffer u3 = 3
//! buffer u2 = 1
//! counter u0 u3
//! counter u1 u2
//! expect u0 = _ _ 8
//! expect u1 = 0 9 0
//! expect u3 = 2
//! expect u2 = 2
RWStructuredBuffer<int> stack : register(u0);
AppendStructuredBuffer<int> list : register(u1);

[numthreads(1, 1, 1)]
void main() {
    stack[stack.DecrementCounter()] = 8;
    list.Append(9);
}

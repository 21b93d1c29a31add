// A ConstantBuffer that is a push constant can be passed on and renamed, like any other.
//! push = 3 4
//! buffer b1 = 50 60
//! expect u0 = 34 560 4 7
RWStructuredBuffer<int> results : register(u0);
struct Pair { int tens, ones; };
[[vk::push_constant]] ConstantBuffer<Pair> push : register(b2);
ConstantBuffer<Pair> bound : register(b1);

int ones(ConstantBuffer<Pair> pair) { return pair.ones; }
int both(ConstantBuffer<Pair> pair) { return pair.tens * 10 + ones(pair); }

[numthreads(1, 1, 1)]
void main() {
    results[0] = both(push);
    results[1] = both(bound);
    ConstantBuffer<Pair> renamed = push;
    results[2] = ones(renamed);
    results[3] = (push, 7);
}

// Push constants arrive, and a specialisation constant keeps its default unless it is given.
//! push = 2 float 0.5 4
//! constant 1 = 30
//! constant 3 = 1
//! expect u0 = float 8 31 1.5 1
RWStructuredBuffer<float> results : register(u0);
struct Push { int count; float2 pair; };
[[vk::push_constant]] Push push;
[[vk::constant_id(1)]] const int given = 5;
[[vk::constant_id(2)]] const float kept = 1.5;
[[vk::constant_id(3)]] const bool enabled = false;

[numthreads(1, 1, 1)]
void main() {
    results[0] = push.count * push.pair.y;
    results[1] = given + 1;
    results[2] = kept;
    results[3] = enabled;
}

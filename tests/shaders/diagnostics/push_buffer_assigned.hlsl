// A push constant has no descriptor that a variable could hold.
struct Pair { int tens, ones; };
[[vk::push_constant]] ConstantBuffer<Pair> push;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    ConstantBuffer<Pair> chosen;
    chosen = push; //! error: has no descriptor
    results[0] = chosen.ones;
}

// Names in alphabets that are kept, and in others, which must not collide.
//! buffer t1 = 3 4
//! expect u0 = 7 12
struct 光源 { int größe, אב, גד; };
RWStructuredBuffer<int> результаты : register(u0);
StructuredBuffer<int> θ : register(t1);

[noinline] int गुणा(光源 x²) { return x².אב * x².גד; }

[numthreads(1, 1, 1)]
void main() {
    光源 _é = {θ[0] + θ[1], θ[0], θ[1]};
    результаты[0] = _é.größe;
    результаты[1] = गुणा(_é);
}

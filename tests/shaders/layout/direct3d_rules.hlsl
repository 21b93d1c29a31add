// With Direct3D's rules, a member packs into the tail of an array's last element.
//! flags -fvk-use-dx-layout
//! buffer b1 = 0 1 2 3 4 5 6 7
//! expect u0 = 4 5 6  5 6 7
RWStructuredBuffer<int3> results : register(u0);
struct Settings { int items[2]; int3 tail; };
ConstantBuffer<Settings> settings : register(b1);

[numthreads(1, 1, 1)]
void main() {
    results[0] = settings.items[1] + int3(0, 1, 2);
    results[1] = settings.tail;
}

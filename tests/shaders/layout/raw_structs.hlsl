// A raw buffer's struct is packed tightly, except where vk::offset says otherwise.
//! buffer t1 = 0 1 2 3 4 5 6 7 8 9
//! expect u0 = 1 4 7  6
#define RESULT uint
#include "../results.hlsli"
ByteAddressBuffer inputs : register(t1);
struct Tight { uint a; uint3 b; uint3 c; uint d; };
struct Moved { uint a; [[vk::offset(24)]] uint b; };

[numthreads(1, 1, 1)]
void main() {
    Tight tight = inputs.Load<Tight>(0);
    put(tight.b.x);
    put(tight.c.x);
    put(tight.d);
    put(inputs.Load<Moved>(0).b);
}

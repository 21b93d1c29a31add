// A writable resource is read again only after something may have changed it.
//! dxil: omits call .*textureLoad[\s\S]*call .*textureLoad[\s\S]*call .*textureLoad
//! buffer u1 = 3
//! texture u2 2d r32u 1x1x1 = uint 4
#define RESULT uint
#include "../results.hlsli"
RWByteAddressBuffer raw : register(u1);
RWTexture2D<uint> image : register(u2);

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    uint first = raw.Load(id.x) * raw.Load(id.x) + image[id] * image[id];
    raw.Store(0, 10);
    image[uint2(0, 0)] = 20;
    uint second = raw.Load(id.x) + image[id], total = 0;
    [loop] for (uint i = 0; i < 2; i++) {
        total += raw.Load(id.x);
        raw.InterlockedAdd(0, 1);
    }
    put(first);   //! expect u0 = 25,
    put(second);  //! 30,
    put(total);   //! 21
}

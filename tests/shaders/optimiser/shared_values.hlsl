// What both arms read is read once, and what one arm alone may safely read stays in it.
//! spirv: omits OpImageFetch[\s\S]*OpImageFetch
//! dxil: omits call .*textureLoad[\s\S]*call .*textureLoad
//! texture t1 2d r32u 2x1x1 = uint 10 20
//! buffer t2 = 0 1 7 0
//! expect u0 = 13 40 0 14
//! dispatch 2 1 1
RWStructuredBuffer<uint> results : register(u0);
Texture2D<uint> image : register(t1);
StructuredBuffer<uint> inputs : register(t2);

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    if (inputs[id] == 0)
        results[id] = image[uint2(id, 0)] + 3;
    else
        results[id] = image[uint2(id, 0)] * 2;

    uint divisor = inputs[id], total = 0, number = inputs[2];
    [branch] if (divisor != 0)
        total += number / divisor;
    [branch] if (divisor == 1)
        total += number / divisor;
    results[2 + id] = total;
}

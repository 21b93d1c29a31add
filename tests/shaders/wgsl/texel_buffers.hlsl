// A texel buffer is a storage buffer whose elements have no gaps between them.
//! buffer u0 = 0*4
//! buffer t1 = float 1 2 3  4 5 6
//! buffer u2 = 5 7
//! buffer u3 = float 0*4
//! expect u0 = 4 6 2 7
//! expect u2 = 5 10
//! expect u3 = float 0 0 2 1
RWBuffer<int> results : register(u0);
Buffer<float3> points : register(t1);
RWBuffer<uint> counts : register(u2);
RWBuffer<float2> pairs : register(u3);

[numthreads(1, 1, 1)]
void main() {
    results[0] = int(points[1].x);
    results[1] = int(points.Load(1).z);
    uint count, before;
    points.GetDimensions(count);
    results[2] = count;
    InterlockedAdd(counts[1], 3, before);
    results[3] = before;
    pairs[1] = points[0].yx;
}

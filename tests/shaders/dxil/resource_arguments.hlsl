// A heap may be an argument, and an unbounded array may be given for a sized one. A choice between
// resources is no error if its condition is always true.
//! compile ps_6_6 main
//! lists images +texture +f32 +2d +T2 +t0,space1 +unbounded
//! lists createHandleFromHeap\(i32 218, i32 3\b
//! omits never
Texture2D always, never;
Texture2D other;
Texture2D images[] : register(t0, space1);

float4 pick(Texture2D first[4], uint index) { return first[index][0 .xx]; }
template <typename Heap> float4 third(Heap heap) { Texture2D image = heap[3]; return image[0 .xx]; }

float4 main(int i : INDEX) : SV_Target {
    Texture2D chosen = or(i > 0, i <= 0) ? always : never;
    return pick(images, i) + third(ResourceDescriptorHeap) + chosen[0 .xx] + other[0 .xx];
}

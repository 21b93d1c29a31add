// One sample of a writable texture can be stored, and an array of targets is an element each.
//! flags -Zi
//! compile ps_6_7 main
//! lists textureStoreSample.f32\(i32 225, .*i32 4, i32 5, .*i8 15, i32 3\)
//! lists storeOutput.f32\(i32 5, i32 0, i32 0, i8 0, float 7.0+e\+00\)
//! lists checkAccessFullyMapped
//! lists Writeable MSAA Textures
RWTexture2DMS<float> image;

void main(out float targets[2] : SV_Target) {
    image.sample[3][uint2(4, 5)] = 1;
    uint status;
    targets[0] = image.Load(int2(1, 2), 3, status) + CheckAccessFullyMapped(status);
    targets[1] = 7;
}

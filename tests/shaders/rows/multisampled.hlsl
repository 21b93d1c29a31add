// A load from a multisampled texture names its sample.
//! compile ps_6_0 main
//! lists textureLoad.f32\(i32 66, \S+ %\d+, i32 3, i32 1, i32 2, i32 undef
//! spirv: lists OpImageFetch .* Sample %u?int_3
Texture2DMS<float> samples;

float main() : SV_Target { return samples.Load(int2(1, 2), 3); }

// As in dxc, an array of render targets is listed from its last to its first, and an input that is
// only evaluated has no mask of use.
//! compile ps_6_0
//! lists !\{i32 0, !"SV_Target", i8 9, i8 16, !\d+, i8 0, i32 1, i8 1, i32 1, i8 0
//! lists !\{i32 1, !"SV_Target", i8 9, i8 16, !\d+, i8 0, i32 1, i8 1, i32 0, i8 0
//! lists storeOutput.f32\(i32 5, i32 0, i32 0, i8 0, float 2.0
//! lists !\{i32 0, !"SHADE", [^}]*, null\}
void main(float shade : SHADE, out float targets[2] : SV_Target) {
    targets[0] = EvaluateAttributeCentroid(shade);
    targets[1] = 2;
}

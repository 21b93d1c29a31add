// In a library too, no lane of a ray generation shader is a helper.
//! flags -fspv-target-env=vulkan1.2
//! compile lib_6_6
//! trace 1 1 1
//! expect u0 = 7
RWStructuredBuffer<int> results : register(u0);

[shader("raygeneration")]
void generate() {
    results[0] = IsHelperLane() ? 1 : 7;
}

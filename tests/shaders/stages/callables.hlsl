// A callable shader is chosen by index, and changes its argument.
//! flags -fspv-target-env=vulkan1.2
//! compile lib_6_3
//! trace 2 1 1
//! expect u0 = 12 30
RWStructuredBuffer<int> results : register(u0);
struct Argument { int value; };
[shader("raygeneration")] void generate() {
    Argument argument = {10};
    CallShader(DispatchRaysIndex().x, argument);
    results[DispatchRaysIndex().x] = argument.value;
}
[shader("callable")] void add(inout Argument it) { it.value += DispatchRaysDimensions().x; }
[shader("callable")] void triple(inout Argument it) { it.value *= 3; }

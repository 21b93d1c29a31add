// A shift that suits Vulkan may give a binding that WebGPU does not allow.
//! flags -fvk-u-shift 999 0
RWStructuredBuffer<uint> last : register(u0);
RWStructuredBuffer<uint> beyond : register(u1); //! warning: 'beyond' is at binding 1000

[numthreads(1, 1, 1)]
void main() {
    beyond[0] = last[0];
}

// A 16-bit value at a device address needs the capability of storage buffers.
//! flags -enable-16bit-types
//! spirv: lists OpCapability StorageBuffer16BitAccess
cbuffer Place : register(b1) { uint64_t address; };
RWStructuredBuffer<float> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = vk::RawBufferLoad<half>(address, 2);
}

// In a buffer, a 16-bit enum takes 32 bits for Vulkan.
//! flags -enable-16bit-types
//! buffer t1 = uint16 1 2 3 0 5 0
//! spirv: expect u0 = 3 5
//! dxil: expect u0 = 2 3
RWStructuredBuffer<uint> results : register(u0);
enum Kind : uint16_t { NONE };
struct Record { Kind first, second; uint after; };
StructuredBuffer<Record> records : register(t1);

[numthreads(1, 1, 1)]
void main() {
    results[0] = records[0].second;
    results[1] = records[0].after;
}

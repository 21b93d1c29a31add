// Memory behind an address, with each access's alignment.
//! flags -fspv-target-env=vulkan1.2
//! spirv: lists OpLoad %float %\w+ Aligned 8
//! spirv: lists OpStore %\w+ %\w+ Aligned 16
//! spirv: lists OpLoad %uint %\w+ Aligned 4
//! spirv: lists OpStore %\w+ %uint_7 Aligned 32
//! spirv: lists OpMemberDecorate %\w*Addresses\w* 1 Offset 24
struct Base { uint first; };
struct Derived : Base { uint second; };
struct Other { uint only; };
struct Addresses {
    uint64_t raw;
    [[vk::offset(24)]] vk::BufferPointer<Derived, 4> typed;
};
[[vk::push_constant]] Addresses addresses;

[numthreads(1, 1, 1)]
void main() {
    vk::RawBufferStore<float>(addresses.raw + 16, vk::RawBufferLoad<float>(addresses.raw, 8), 16);
    [[vk::aliased_pointer]] vk::BufferPointer<Derived, 4> derived = addresses.typed;
    derived.Get().second = vk::static_pointer_cast<Base, 4>(derived).Get().first;
    vk::BufferPointer<Derived, 32> aligned = vk::BufferPointer<Derived, 32>(addresses.raw);
    vk::reinterpret_pointer_cast<Other, 32>(aligned).Get().only = 7;
}

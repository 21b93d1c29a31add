// Each operation of <vk/khr/cooperative_matrix.h> gives its instruction, in a valid module.
//! flags -fspv-target-env=vulkan1.3
//! compile cs_6_6
//! spirv: lists OpMemoryModel Logical Vulkan
//! spirv: lists OpCooperativeMatrixLoadKHR .* MakePointerVisible\|NonPrivatePointer
//! spirv: lists OpCooperativeMatrixStoreKHR .* MakePointerAvailable\|NonPrivatePointer
//! spirv: lists OpCooperativeMatrixStoreKHR .* Nontemporal
//! spirv: lists OpCooperativeMatrixMulAddKHR .*MatrixResultSignedComponentsKHR\|SaturatingAccumulationKHR
//! spirv: lists OpCooperativeMatrixLengthKHR
//! spirv: lists OpMatrixTimesScalar
//! spirv: lists OpConvertSToF
//! spirv: lists OpSDiv
#include <vk/khr/cooperative_matrix.h>
globallycoherent RWStructuredBuffer<int> data : register(u0);
StructuredBuffer<int> inputs : register(t1);
groupshared int tile[256];

[numthreads(64, 1, 1)]
void main() {
    using A = vk::khr::CooperativeMatrixA<int, vk::ScopeSubgroup, 16, 8>;
    using B = vk::khr::CooperativeMatrixB<int, vk::ScopeSubgroup, 8, 16>;
    using C = vk::khr::CooperativeMatrixAccumulator<int, vk::ScopeSubgroup, 16, 16>;
    const vk::CooperativeMatrixLayout rows = vk::CooperativeMatrixLayoutRowMajorKHR;
    A a = A::Load<rows>(inputs, 0, 8) + A::Load<rows>(data, 0, 8);
    B b = B::CoherentLoad<rows>(data, 128, 16).negate();
    C c = vk::khr::cooperativeMatrixMultiplyAdd(a, b, C::Splat(1));
    c = vk::khr::cooperativeMatrixSaturatingMultiplyAdd(a, b, c * 2);
    for (uint i = 0; i < C::GetLength(); i++)
        c.Set(c.Get(i) + i, i);
    c.Store<rows>(vk::GetGroupSharedAddress(tile[0]), 16);
    C d = C::Load<rows>(vk::GetGroupSharedAddress(tile[0]), 16);
    (c * d / d - c).CoherentStore<rows>(data, 0, 16);
    d.cast<float>().Store<vk::MemoryAccessNontemporalMask, rows>(data, 256, 16);
}

// Families of opcodes and enumerants that the specification numbers in a run. Those numbers never
// change, so a family is a range.
#ifndef UMBER_SPIRV_CORE_RUNS_H
#define UMBER_SPIRV_CORE_RUNS_H

#include "spirv/core/grammar.h"

#define RUN(name, first, last)                                           \
    static inline bool name(uint32_t value) {                            \
        return value - Spv##first <= (uint32_t)(Spv##last - Spv##first); \
    }

// Types and constants
RUN(is_image_or_sampler_type, OpTypeImage, OpTypeSampledImage)
RUN(is_scalar_spec_constant, OpSpecConstantTrue, OpSpecConstant)
RUN(is_core_spec_constant, OpSpecConstantTrue, OpSpecConstantOp)
RUN(replicates, OpConstantCompositeReplicateEXT, OpCompositeConstructReplicateEXT)
RUN(declares_aliasing, OpAliasDomainDeclINTEL, OpAliasScopeListDeclINTEL)

// Arithmetic
RUN(is_conversion_or_simple_arithmetic, OpConvertFToU, OpFMod)
RUN(changes_width, OpUConvert, OpFConvert)
RUN(is_product, OpVectorTimesMatrix, OpDot)
RUN(gives_two_halves, OpIAddCarry, OpSMulExtended)
RUN(is_integer_dot, OpSDot, OpSUDotAccSat)
RUN(is_bit_field_op, OpBitFieldInsert, OpBitCount)

// Images
RUN(is_texel_access, OpImageSampleImplicitLod, OpImageWrite)
RUN(is_sparse_sample_or_fetch, OpImageSparseSampleImplicitLod, OpImageSparseDrefGather)
RUN(is_image_query, OpImageQueryFormat, OpImageQuerySamples)
RUN(is_block_match, OpImageBlockMatchSSDQCOM, OpImageBlockMatchGatherSADQCOM)
RUN(is_plain_dim, Dim1D, Dim3D)
RUN(may_have_levels, Dim1D, DimCube)
RUN(is_integer_format, ImageFormatRgba32i, ImageFormatR64i)
RUN(is_narrow_signed_format, ImageFormatRgba32i, ImageFormatR8i)
RUN(is_64_bit_format, ImageFormatR64ui, ImageFormatR64i)

// Control flow and groups
RUN(takes_labels, OpPhi, OpSwitch)
RUN(is_branch, OpBranch, OpSwitch)
RUN(is_core_terminator, OpBranch, OpUnreachable)
RUN(only_moves_atomically, OpAtomicLoad, OpAtomicExchange)
RUN(is_group_arithmetic, OpGroupNonUniformIAdd, OpGroupNonUniformLogicalXor)
RUN(is_amd_group_arithmetic, OpGroupIAddNonUniformAMD, OpGroupSMaxNonUniformAMD)
RUN(is_plain_reduction, GroupOperationReduce, GroupOperationExclusiveScan)

// Storage classes, modes and built-ins
RUN(suits_every_stage, StorageClassCrossWorkgroup, StorageClassStorageBuffer)
RUN(is_payload_or_attribute, StorageClassCallableDataKHR, StorageClassIncomingRayPayloadKHR)
RUN(is_ray_storage, StorageClassCallableDataKHR, StorageClassShaderRecordBufferKHR)
RUN(is_float_control, ExecutionModeDenormPreserve, ExecutionModeRoundingModeRTZ)
RUN(is_intel_float_control, ExecutionModeRoundingModeRTPINTEL,
    ExecutionModeFloatingPointModeIEEEINTEL)
RUN(is_size_or_distance, BuiltInPointSize, BuiltInCullDistance)
RUN(is_subgroup_mask, BuiltInSubgroupEqMask, BuiltInSubgroupLtMask)

#undef RUN

#endif

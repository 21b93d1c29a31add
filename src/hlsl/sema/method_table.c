// Every method of a built-in object: {name, result, {parameters}, objects, how it is lowered}.
#include "hlsl/sema/intrinsic_rows.h"

// clang-format off
#define ON(objects) .receivers = ON_##objects

#define GATHER(title, channel)                                                                    \
    {title, GATHERED, {SAMPLER, COORDINATES, OPTIONAL, OFFSET, STATUS},                           \
     ON(GATHERABLE), BY(GATHER), .imm = (channel)},                                               \
    {title, GATHERED, {SAMPLER, COORDINATES, OFFSET, OFFSET, OFFSET, OFFSET, OPTIONAL, STATUS},   \
     ON(GATHERABLE), BY(GATHER), .imm = (channel)}
#define GATHER_CMP(title, channel)                                                                \
    {title, GATHERED, {COMPARISON_SAMPLER, COORDINATES, REFERENCE, OPTIONAL, OFFSET, STATUS},     \
     ON(GATHERABLE), BY(GATHER), .imm = (channel)},                                               \
    {title, GATHERED,                                                                             \
     {COMPARISON_SAMPLER, COORDINATES, REFERENCE, OFFSET, OFFSET, OFFSET, OFFSET, OPTIONAL, STATUS}, \
     ON(GATHERABLE), BY(GATHER), .imm = (channel)}

#define RAW_ATOMIC(title, operation, combine, ...) \
    {title, VOID, {UINT, __VA_ARGS__}, OF(INTEGER), ON(WRITABLE_RAW), BY(RAW_ATOMIC), AS(operation), \
     .imm = IR_COMBINE_##combine}
#define RAW_ATOMICS(title, combine)                            \
    RAW_ATOMIC(title, ATOMIC, combine, T1, OPTIONAL, ORIGINAL), \
    RAW_ATOMIC(title "64", ATOMIC, combine, T1, OPTIONAL, UINT64_ORIGINAL)

#define QUERY(title, result, property) \
    {title, result, {VOID}, ON(RAY_QUERY), BY(QUERY), AS(QUERY_GET), .imm = (property)}
#define BOTH(title, result, property)          \
    QUERY("Candidate" title, result, property), \
    QUERY("Committed" title, result, (property) | IR_QUERY_COMMITTED)
#define OF_HIT(title, result, property) \
    {title, result, {VOID}, ON(HIT), BY(HIT_METHOD), AS(HIT_GET), .imm = (property)}

const Intrinsic intrinsic_methods[] = {
    {"Sample", ELEMENT, {SAMPLER, COORDINATES, OPTIONAL, OFFSET, MIN_LOD, STATUS},
     ON(SAMPLED), BY(SAMPLE)},
    {"SampleLevel", ELEMENT, {SAMPLER, COORDINATES, LOD, OPTIONAL, OFFSET, STATUS},
     ON(SAMPLED), BY(SAMPLE)},
    {"SampleBias", ELEMENT, {SAMPLER, COORDINATES, BIAS, OPTIONAL, OFFSET, MIN_LOD, STATUS},
     ON(SAMPLED), BY(SAMPLE)},
    {"SampleGrad", ELEMENT, {SAMPLER, COORDINATES, DDX, DDY, OPTIONAL, OFFSET, MIN_LOD, STATUS},
     ON(SAMPLED), BY(SAMPLE)},
    {"SampleCmp", FLOAT,
     {COMPARISON_SAMPLER, COORDINATES, REFERENCE, OPTIONAL, OFFSET, MIN_LOD, STATUS},
     ON(COMPARABLE), BY(SAMPLE)},
    {"SampleCmpLevelZero", FLOAT,
     {COMPARISON_SAMPLER, COORDINATES, REFERENCE, OPTIONAL, OFFSET, STATUS},
     ON(COMPARABLE), BY(SAMPLE), .imm = SAMPLE_LEVEL_ZERO},
    {"SampleCmpLevel", FLOAT,
     {COMPARISON_SAMPLER, COORDINATES, REFERENCE, LOD, OPTIONAL, OFFSET, STATUS},
     ON(COMPARABLE), BY(SAMPLE), .model = 67},
    {"SampleCmpBias", FLOAT,
     {COMPARISON_SAMPLER, COORDINATES, REFERENCE, BIAS, OPTIONAL, OFFSET, MIN_LOD, STATUS},
     ON(COMPARABLE), BY(SAMPLE), .model = 68},
    {"SampleCmpGrad", FLOAT,
     {COMPARISON_SAMPLER, COORDINATES, REFERENCE, DDX, DDY, OPTIONAL, OFFSET, MIN_LOD, STATUS},
     ON(COMPARABLE), BY(SAMPLE), .model = 68},
    {"CalculateLevelOfDetail", FLOAT, {ANY_SAMPLER, LAYER_COORDINATES}, ON(SAMPLED), BY(TEXTURE_LOD)},
    {"CalculateLevelOfDetailUnclamped", FLOAT, {ANY_SAMPLER, LAYER_COORDINATES},
     ON(SAMPLED), BY(TEXTURE_LOD), .imm = 1},

    {"Load", ELEMENT, {TEXEL_AND_LEVEL, OPTIONAL, OFFSET, STATUS}, ON(MIPPED), BY(TEXEL_LOAD)},
    {"Load", ELEMENT, {TEXEL_POSITION, TEXEL_SAMPLE, OPTIONAL, OFFSET, STATUS},
     ON(READ_ONLY_SAMPLES), BY(TEXEL_LOAD)},
    {"Load", ELEMENT, {TEXEL_POSITION, TEXEL_SAMPLE, OPTIONAL, STATUS},
     ON(WRITABLE_SAMPLES), BY(TEXEL_LOAD)},
    {"Load", ELEMENT, {TEXEL_POSITION, OPTIONAL, STATUS}, ON(FLAT_TEXELS), BY(TEXEL_LOAD)},
    {"Load", ELEMENT, {INT, OPTIONAL, STATUS}, ON(STRUCTURED), BY(STRUCTURED_LOAD)},
    {"Load", TYPE_ARGUMENT, {UINT, OPTIONAL, STATUS}, ON(RAW), BY(RAW_LOAD)},
    {"Load2", UINT2, {UINT, OPTIONAL, STATUS}, ON(RAW), BY(RAW_LOAD)},
    {"Load3", UINT3, {UINT, OPTIONAL, STATUS}, ON(RAW), BY(RAW_LOAD)},
    {"Load4", UINT4, {UINT, OPTIONAL, STATUS}, ON(RAW), BY(RAW_LOAD)},
    {"Store", VOID, {UINT, TYPE_ARGUMENT}, ON(WRITABLE_RAW), BY(RAW_STORE)},
    {"Store2", VOID, {UINT, UINT2}, ON(WRITABLE_RAW), BY(RAW_STORE)},
    {"Store3", VOID, {UINT, UINT3}, ON(WRITABLE_RAW), BY(RAW_STORE)},
    {"Store4", VOID, {UINT, UINT4}, ON(WRITABLE_RAW), BY(RAW_STORE)},
    // The checker fills in the parameters, which depend on the object.
    {"GetDimensions", VOID, {VOID}, ON(SIZED), BY(DIMENSIONS)},
    // These two are written as subscripts: texture.mips[level][position].
    {"mips", ELEMENT, {TEXEL_LEVEL, TEXEL_POSITION}, ON(MIPPED), BY(TEXEL_LOAD)},
    {"sample", ELEMENT, {TEXEL_SAMPLE, TEXEL_POSITION}, ON(MULTISAMPLED), BY(TEXEL_LOAD)},
    {"GetSamplePosition", FLOAT2, {INT}, ON(MULTISAMPLED), BY(SAMPLE_POSITION)},
    {"SubpassLoad", ELEMENT, {VOID}, ON(SUBPASS), BY(TEXEL_LOAD)},
    {"SubpassLoad", ELEMENT, {TEXEL_SAMPLE}, ON(SUBPASS_MS), BY(TEXEL_LOAD)},

    GATHER("Gather", 0),
    GATHER("GatherRed", 0),
    GATHER("GatherGreen", 1),
    GATHER("GatherBlue", 2),
    GATHER("GatherAlpha", 3),
    GATHER_CMP("GatherCmp", 0),
    GATHER_CMP("GatherCmpRed", 0),
    GATHER_CMP("GatherCmpGreen", 1),
    GATHER_CMP("GatherCmpBlue", 2),
    GATHER_CMP("GatherCmpAlpha", 3),
    {"GatherRaw", GATHERED, {SAMPLER, COORDINATES, OPTIONAL, OFFSET, STATUS},
     ON(GATHERABLE), BY(GATHER), .imm = IR_GATHER_RAW, .model = 67},

    {"WriteSamplerFeedback", VOID, {TEXTURE, SAMPLER, COORDINATES, OPTIONAL, MIN_LOD},
     ON(FEEDBACK), BY(FEEDBACK), .model = 65},
    {"WriteSamplerFeedbackBias", VOID, {TEXTURE, SAMPLER, COORDINATES, BIAS, OPTIONAL, MIN_LOD},
     ON(FEEDBACK), BY(FEEDBACK), .model = 65},
    {"WriteSamplerFeedbackGrad", VOID, {TEXTURE, SAMPLER, COORDINATES, DDX, DDY, OPTIONAL, MIN_LOD},
     ON(FEEDBACK), BY(FEEDBACK), .model = 65},
    {"WriteSamplerFeedbackLevel", VOID, {TEXTURE, SAMPLER, COORDINATES, LOD},
     ON(FEEDBACK), BY(FEEDBACK), .model = 65},

    {"IncrementCounter", UINT, {VOID}, ON(COUNTED), BY(COUNTER), AS(ADD)},
    {"DecrementCounter", UINT, {VOID}, ON(COUNTED), BY(COUNTER), AS(SUBTRACT)},
    {"Append", VOID, {ELEMENT}, ON(APPEND), BY(APPEND)},
    {"Append", VOID, {ELEMENT}, ON(STREAM), BY(STREAM), AS(EMIT_VERTEX)},
    {"RestartStrip", VOID, {VOID}, ON(STREAM), BY(STREAM), AS(END_PRIMITIVE)},
    {"Consume", ELEMENT, {VOID}, ON(CONSUME), BY(CONSUME)},
    {"Get", ELEMENT, {VOID}, ON(POINTER), BY(IDENTITY)},

    RAW_ATOMICS("InterlockedAdd", ADD),
    RAW_ATOMICS("InterlockedMin", MIN),
    RAW_ATOMICS("InterlockedMax", MAX),
    RAW_ATOMICS("InterlockedAnd", AND),
    RAW_ATOMICS("InterlockedOr", OR),
    RAW_ATOMICS("InterlockedXor", XOR),
    RAW_ATOMICS("InterlockedExchange", EXCHANGE),
    RAW_ATOMIC("InterlockedExchangeFloat", ATOMIC, EXCHANGE, FLOAT, FLOAT_OUT),
    RAW_ATOMIC("InterlockedCompareStore", COMPARE_EXCHANGE, ADD, UINT, UINT),
    RAW_ATOMIC("InterlockedCompareStore64", COMPARE_EXCHANGE, ADD, UINT64, UINT64),
    RAW_ATOMIC("InterlockedCompareStoreFloatBitwise", COMPARE_EXCHANGE, ADD, FLOAT, FLOAT),
    RAW_ATOMIC("InterlockedCompareExchange", COMPARE_EXCHANGE, ADD, UINT, UINT, ORIGINAL),
    RAW_ATOMIC("InterlockedCompareExchange64", COMPARE_EXCHANGE, ADD, UINT64, UINT64, UINT64_ORIGINAL),
    RAW_ATOMIC("InterlockedCompareExchangeFloatBitwise", COMPARE_EXCHANGE, ADD, FLOAT, FLOAT, FLOAT_OUT),

    {"TraceRayInline", VOID, {SCENE, UINT, UINT, RAY}, ON(RAY_QUERY), BY(QUERY), AS(QUERY_INITIALISE)},
    {"Proceed", BOOL, {VOID}, ON(RAY_QUERY), BY(QUERY), AS(QUERY_PROCEED)},
    {"Abort", VOID, {VOID}, ON(RAY_QUERY), BY(QUERY), AS(QUERY_ABORT)},
    {"CommitNonOpaqueTriangleHit", VOID, {VOID}, ON(RAY_QUERY), BY(QUERY), AS(QUERY_COMMIT_TRIANGLE)},
    {"CommitProceduralPrimitiveHit", VOID, {FLOAT}, ON(RAY_QUERY), BY(QUERY),
     AS(QUERY_COMMIT_PROCEDURAL)},
    QUERY("CandidateType", UINT, IR_QUERY_TYPE),
    QUERY("CommittedStatus", UINT, IR_QUERY_TYPE | IR_QUERY_COMMITTED),
    QUERY("CandidateTriangleRayT", FLOAT, IR_QUERY_T),
    QUERY("CommittedRayT", FLOAT, IR_QUERY_T | IR_QUERY_COMMITTED),
    QUERY("CandidateProceduralPrimitiveNonOpaque", BOOL, IR_QUERY_PROCEDURAL_NON_OPAQUE),
    QUERY("RayFlags", UINT, IR_QUERY_RAY_FLAGS),
    QUERY("RayTMin", FLOAT, IR_QUERY_RAY_T_MIN),
    QUERY("WorldRayOrigin", FLOAT3, IR_QUERY_WORLD_RAY_ORIGIN),
    QUERY("WorldRayDirection", FLOAT3, IR_QUERY_WORLD_RAY_DIRECTION),
    BOTH("InstanceIndex", UINT, IR_QUERY_INSTANCE_INDEX),
    BOTH("InstanceID", UINT, IR_QUERY_INSTANCE_ID),
    BOTH("InstanceContributionToHitGroupIndex", UINT, IR_QUERY_HIT_GROUP_CONTRIBUTION),
    BOTH("GeometryIndex", UINT, IR_QUERY_GEOMETRY_INDEX),
    BOTH("PrimitiveIndex", UINT, IR_QUERY_PRIMITIVE_INDEX),
    BOTH("TriangleBarycentrics", FLOAT2, IR_QUERY_BARYCENTRICS),
    BOTH("TriangleFrontFace", BOOL, IR_QUERY_FRONT_FACE),
    BOTH("ObjectRayOrigin", FLOAT3, IR_QUERY_OBJECT_RAY_ORIGIN),
    BOTH("ObjectRayDirection", FLOAT3, IR_QUERY_OBJECT_RAY_DIRECTION),
    BOTH("ObjectToWorld3x4", FLOAT3X4, IR_QUERY_OBJECT_TO_WORLD | MATRIX_TRANSPOSED),
    BOTH("ObjectToWorld4x3", FLOAT4X3, IR_QUERY_OBJECT_TO_WORLD),
    BOTH("WorldToObject3x4", FLOAT3X4, IR_QUERY_WORLD_TO_OBJECT | MATRIX_TRANSPOSED),
    BOTH("WorldToObject4x3", FLOAT4X3, IR_QUERY_WORLD_TO_OBJECT),

    OF_HIT("IsMiss", BOOL, IR_QUERY_IS_MISS),
    OF_HIT("IsHit", BOOL, IR_QUERY_IS_HIT),
    OF_HIT("IsNop", BOOL, IR_QUERY_IS_NOP),
    OF_HIT("GetRayFlags", UINT, IR_QUERY_RAY_FLAGS),
    OF_HIT("GetRayTMin", FLOAT, IR_QUERY_RAY_T_MIN),
    OF_HIT("GetRayTCurrent", FLOAT, IR_QUERY_T),
    OF_HIT("GetWorldRayOrigin", FLOAT3, IR_QUERY_WORLD_RAY_ORIGIN),
    OF_HIT("GetWorldRayDirection", FLOAT3, IR_QUERY_WORLD_RAY_DIRECTION),
    OF_HIT("GetObjectRayOrigin", FLOAT3, IR_QUERY_OBJECT_RAY_ORIGIN),
    OF_HIT("GetObjectRayDirection", FLOAT3, IR_QUERY_OBJECT_RAY_DIRECTION),
    OF_HIT("GetObjectToWorld3x4", FLOAT3X4, IR_QUERY_OBJECT_TO_WORLD | MATRIX_TRANSPOSED),
    OF_HIT("GetObjectToWorld4x3", FLOAT4X3, IR_QUERY_OBJECT_TO_WORLD),
    OF_HIT("GetWorldToObject3x4", FLOAT3X4, IR_QUERY_WORLD_TO_OBJECT | MATRIX_TRANSPOSED),
    OF_HIT("GetWorldToObject4x3", FLOAT4X3, IR_QUERY_WORLD_TO_OBJECT),
    OF_HIT("GetGeometryIndex", UINT, IR_QUERY_GEOMETRY_INDEX),
    OF_HIT("GetInstanceIndex", UINT, IR_QUERY_INSTANCE_INDEX),
    OF_HIT("GetInstanceID", UINT, IR_QUERY_INSTANCE_ID),
    OF_HIT("GetPrimitiveIndex", UINT, IR_QUERY_PRIMITIVE_INDEX),
    OF_HIT("GetHitKind", UINT, IR_QUERY_HIT_KIND),
    OF_HIT("GetShaderTableIndex", UINT, IR_QUERY_SHADER_INDEX),
    {"GetAttributes", VOID, {ATTRIBUTES_OUT}, ON(HIT), BY(HIT_METHOD), AS(HIT_ATTRIBUTES)},
    {"SetShaderTableIndex", VOID, {UINT}, ON(HIT), BY(HIT_METHOD), AS(HIT_WITH_SHADER)},
    {"LoadLocalRootTableConstant", UINT, {UINT}, ON(HIT), BY(HIT_METHOD), AS(HIT_ROOT_CONSTANT)},
    {0},
};
// clang-format on

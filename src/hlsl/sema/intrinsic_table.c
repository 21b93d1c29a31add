// Every intrinsic function: {name, result, {parameters}, how it is lowered}.
#include "hlsl/sema/intrinsic_rows.h"

// clang-format off
#define MATH_1(title, op) {title, T, {T}, OF(FLOAT), EACH(op)}
#define ATOMIC(title, class, combine) \
    {title, VOID, {DESTINATION, T1, OPTIONAL, ORIGINAL}, OF(class), BY(ATOMIC), AS(ATOMIC), .imm = IR_COMBINE_##combine}
#define COMPARE_STORE(title, class) \
    {title, VOID, {DESTINATION, T1, T1}, OF(class), BY(ATOMIC), AS(COMPARE_EXCHANGE)}
#define COMPARE_EXCHANGE(title, class) \
    {title, VOID, {DESTINATION, T1, T1, ORIGINAL}, OF(class), BY(ATOMIC), AS(COMPARE_EXCHANGE)}
#define BARRIER(title, bits) {title, VOID, {VOID}, AS(BARRIER), .imm = (bits)}
#define WAVE(title, class, op, combine) {title, T, {T}, OF(class), EACH(op), .imm = IR_COMBINE_##combine}
#define MULTI_PREFIX(title, class, combine) \
    {title, T, {T, UINT4}, OF(class), BY(MULTI_PREFIX), .imm = IR_COMBINE_##combine, .model = 65}
#define SYSTEM_VALUE(title, result, value) {title, result, {VOID}, BY(SYSTEM_VALUE), .imm = (value)}
#define TESS_FACTORS(title, ...)                                        \
    {title "Avg", VOID, {__VA_ARGS__}, BY(TESS_FACTORS), .imm = IR_ADD}, \
    {title "Max", VOID, {__VA_ARGS__}, BY(TESS_FACTORS), .imm = IR_MAX}, \
    {title "Min", VOID, {__VA_ARGS__}, BY(TESS_FACTORS), .imm = IR_MIN}
#define REFUSED(title, result) {title, result, {MORE}, BY(UNIMPLEMENTED)}

enum {
    GROUP = IR_BARRIER_GROUP_MEMORY,
    DEVICE = IR_BARRIER_RESOURCE_MEMORY | IR_BARRIER_DEVICE_SCOPE,
    SYNC = IR_BARRIER_SYNCHRONISE,
};

const Intrinsic intrinsic_functions[] = {
    // Arithmetic.
    {"abs", T, {T}, OF(NUMBER), EACH(ABS)},
    {"min", T, {T, T}, OF(NUMBER), EACH(MIN)},
    {"max", T, {T, T}, OF(NUMBER), EACH(MAX)},
    {"clamp", T, {T, T, T}, OF(NUMBER), EACH(CLAMP)},
    {"mad", T, {T, T, T}, OF(NUMBER), EACH(MAD)},
    {"fma", T, {T, T, T}, OF(DOUBLE), EACH(FMA)},
    {"sign", INTS, {T}, OF(NUMBER), BY(SIGN)},
    {"saturate", T, {T}, OF(WIDE_FLOAT), EACH(SATURATE)},
    {"rcp", T, {T}, OF(WIDE_FLOAT), BY(RCP)},
    MATH_1("floor", FLOOR),
    MATH_1("ceil", CEIL),
    MATH_1("trunc", TRUNCATE),
    {"round", T, {T}, OF(FLOAT), BY(ROUND), AS(ROUND)},
    MATH_1("frac", FRACTION),
    MATH_1("sqrt", SQRT),
    MATH_1("rsqrt", RSQRT),
    MATH_1("exp", EXP),
    MATH_1("exp2", EXP2),
    MATH_1("log", LOG),
    MATH_1("log2", LOG2),
    MATH_1("sin", SIN),
    MATH_1("cos", COS),
    MATH_1("tan", TAN),
    MATH_1("asin", ASIN),
    MATH_1("acos", ACOS),
    MATH_1("atan", ATAN),
    MATH_1("sinh", SINH),
    MATH_1("cosh", COSH),
    MATH_1("tanh", TANH),
    {"log10", T, {T}, OF(FLOAT), BY(SCALE), AS(LOG2)},
    {"degrees", T, {T}, OF(FLOAT), BY(SCALE), .imm = 1},
    {"radians", T, {T}, OF(FLOAT), BY(SCALE)},
    {"atan2", T, {T, T}, OF(FLOAT), EACH(ATAN2)},
    {"pow", T, {T, T}, OF(FLOAT), EACH(POW)},
    {"fmod", T, {T, T}, OF(FLOAT), EACH(REMAINDER)},
    {"step", T, {T, T}, OF(FLOAT), EACH(STEP)},
    {"lerp", T, {T, T, T}, OF(FLOAT), EACH(LERP)},
    {"smoothstep", T, {T, T, T}, OF(FLOAT), EACH(SMOOTHSTEP)},
    {"ldexp", T, {T, T}, OF(FLOAT), BY(LDEXP)},
    {"frexp", FLOATS, {FLOATS, T_OUT}, OF(FLOAT), BY(FREXP)},
    {"modf", T, {T, T_OUT}, OF(FLOAT), BY(MODF)},
    {"sincos", VOID, {T, T_OUT, T_OUT}, OF(FLOAT), BY(SINCOS)},
    {"isnan", BOOLS, {T}, OF(FLOAT), EACH(IS_NAN)},
    {"isinf", BOOLS, {T}, OF(FLOAT), EACH(IS_INFINITE)},
    {"isfinite", BOOLS, {T}, OF(FLOAT), BY(IS_FINITE)},
    {"isnormal", BOOLS, {T}, OF(FLOAT), BY(IS_NORMAL)},

    // Geometry. The checker works out the shapes of mul, transpose and determinant.
    {"mul", ANY, {ANY, ANY}, OF(NUMBER), BY(MUL)},
    {"transpose", T, {T}, BY(TRANSPOSE)},
    {"determinant", T1, {T}, OF(FLOAT), BY(DETERMINANT)},
    {"dot", T1, {T_LANES, T_LANES}, OF(NUMBER), BY(DOT)},
    {"length", T1, {T_LANES}, OF(FLOAT), AS(LENGTH)},
    {"distance", T1, {T_LANES, T_LANES}, OF(FLOAT), AS(DISTANCE)},
    {"normalize", T, {T_LANES}, OF(FLOAT), AS(NORMALIZE)},
    {"cross", T3, {T3, T3}, OF(FLOAT), AS(CROSS)},
    {"reflect", T, {T_LANES, T_LANES}, OF(FLOAT), AS(REFLECT)},
    {"refract", T, {T_LANES, T_LANES, T1}, OF(FLOAT), AS(REFRACT)},
    {"faceforward", T, {T_LANES, T_LANES, T_LANES}, OF(FLOAT), AS(FACE_FORWARD)},
    {"lit", T4, {T1, T1, T1}, OF(FLOAT), BY(LIT)},
    {"dst", T4, {T4, T4}, OF(NUMBER), BY(DST)},

    // Logic.
    {"any", BOOL, {BOOLS}, BY(ANY_ALL), AS(ANY)},
    {"all", BOOL, {BOOLS}, BY(ANY_ALL), AS(ALL)},
    {"and", BOOLS, {BOOLS, BOOLS}, EACH(AND)},
    {"or", BOOLS, {BOOLS, BOOLS}, EACH(OR)},
    {"select", T, {BOOLS, T, T}, BY(SELECT)},
    {"select", ANY, {BOOL, ANY_SAMPLER, ANY_SAMPLER}, BY(SELECT)},

    // Bits.
    {"asfloat", FLOATS, {T}, OF(BITS_32), EACH(BITCAST)},
    {"asint", INTS, {T}, OF(BITS_32), EACH(BITCAST)},
    {"asuint", UINTS, {T}, OF(BITS_32), EACH(BITCAST)},
    {"asuint", VOID, {DOUBLES, UINTS_OUT, UINTS_OUT}, BY(SPLIT_DOUBLE)},
    {"asdouble", DOUBLES, {UINTS, UINTS}, BY(AS_DOUBLE)},
    {"asfloat16", FLOAT16S, {T}, OF(BITS_16), EACH(BITCAST)},
    {"asint16", INT16S, {T}, OF(BITS_16), EACH(BITCAST)},
    {"asuint16", UINT16S, {T}, OF(BITS_16), EACH(BITCAST)},
    {"f32tof16", UINTS, {FLOATS}, EACH(F32_TO_F16)},
    {"f16tof32", FLOATS, {UINTS}, EACH(F16_TO_F32)},
    {"countbits", UINTS, {T}, OF(INTEGER), EACH(COUNT_BITS)},
    {"firstbitlow", UINTS, {T}, OF(INTEGER), EACH(FIRST_BIT_LOW)},
    {"firstbithigh", UINTS, {T}, OF(INTEGER), EACH(FIRST_BIT_HIGH)},
    {"reversebits", T, {T}, OF(INTEGER), EACH(REVERSE_BITS)},
    {"D3DCOLORtoUBYTE4", INT4, {FLOAT4}, BY(COLOR_TO_BYTES)},
    {"msad4", UINT4, {UINT, UINT2, UINT4}, BY(MSAD4)},
    {"AddUint64", UINTS, {UINTS, UINTS}, BY(ADD_UINT64)},
    {"dot2add", FLOAT, {HALF2, HALF2, FLOAT}, BY(DOT2_ADD), .model = 64},
    {"dot4add_u8packed", UINT, {UINT, UINT, UINT}, AS(DOT4_ADD_PACKED), .model = 64},
    {"dot4add_i8packed", INT, {UINT, UINT, INT}, AS(DOT4_ADD_PACKED), .model = 64},
    {"pack_u8", UINT8_PACKED, {T4}, OF(INTEGER), BY(PACK), .model = 66},
    {"pack_s8", INT8_PACKED, {T4}, OF(INTEGER), BY(PACK), .model = 66},
    {"pack_clamp_u8", UINT8_PACKED, {INT4}, BY(PACK), .imm = PACK_CLAMP_UNSIGNED, .model = 66},
    {"pack_clamp_s8", INT8_PACKED, {INT4}, BY(PACK), .imm = PACK_CLAMP_SIGNED, .model = 66},
    {"unpack_u8u16", UINT16X4, {UINT8_PACKED}, BY(UNPACK), .model = 66},
    {"unpack_s8s16", INT16X4, {INT8_PACKED}, BY(UNPACK), .model = 66},
    {"unpack_u8u32", UINT4, {UINT8_PACKED}, BY(UNPACK), .model = 66},
    {"unpack_s8s32", INT4, {INT8_PACKED}, BY(UNPACK), .model = 66},

    // Pixels.
    {"clip", VOID, {T}, OF(FLOAT), BY(CLIP)},
    {"ddx", T, {T}, OF(FLOAT), EACH(DERIVATIVE_X)},
    {"ddy", T, {T}, OF(FLOAT), EACH(DERIVATIVE_Y)},
    {"ddx_coarse", T, {T}, OF(FLOAT), EACH(DERIVATIVE_X), .imm = IR_DERIVATIVE_COARSE},
    {"ddy_coarse", T, {T}, OF(FLOAT), EACH(DERIVATIVE_Y), .imm = IR_DERIVATIVE_COARSE},
    {"ddx_fine", T, {T}, OF(FLOAT), EACH(DERIVATIVE_X), .imm = IR_DERIVATIVE_FINE},
    {"ddy_fine", T, {T}, OF(FLOAT), EACH(DERIVATIVE_Y), .imm = IR_DERIVATIVE_FINE},
    MATH_1("fwidth", FWIDTH),
    {"IsHelperLane", BOOL, {VOID}, AS(IS_HELPER_LANE)},
    {"EvaluateAttributeCentroid", T, {T}, OF(NUMBER), EACH(INPUT_AT_CENTROID)},
    {"EvaluateAttributeAtSample", T, {T, UINT}, OF(NUMBER), EACH(INPUT_AT_SAMPLE)},
    {"EvaluateAttributeSnapped", T, {T, INT2}, OF(NUMBER), EACH(INPUT_AT_OFFSET)},
    {"GetAttributeAtVertex", T, {T, UINT}, EACH(INPUT_AT_VERTEX), .model = 61},
    {"GetRenderTargetSampleCount", UINT, {VOID}, AS(TARGET_SAMPLE_COUNT)},
    {"GetRenderTargetSamplePosition", FLOAT2, {INT}, AS(TARGET_SAMPLE_POSITION)},
    {"CheckAccessFullyMapped", BOOL, {UINT}, AS(IS_RESIDENT)},
    {"NonUniformResourceIndex", T, {T}, EACH(NON_UNIFORM)},

    // Memory.
    BARRIER("GroupMemoryBarrier", GROUP),
    BARRIER("GroupMemoryBarrierWithGroupSync", GROUP | SYNC),
    BARRIER("DeviceMemoryBarrier", DEVICE),
    BARRIER("DeviceMemoryBarrierWithGroupSync", DEVICE | SYNC),
    BARRIER("AllMemoryBarrier", GROUP | DEVICE),
    BARRIER("AllMemoryBarrierWithGroupSync", GROUP | DEVICE | SYNC),
    {"Barrier", VOID, {ANY, UINT}, BY(BARRIER), .model = 68},
    ATOMIC("InterlockedAdd", ONLY_INTEGER, ADD),
    ATOMIC("InterlockedMin", ONLY_INTEGER, MIN),
    ATOMIC("InterlockedMax", ONLY_INTEGER, MAX),
    ATOMIC("InterlockedAnd", ONLY_INTEGER, AND),
    ATOMIC("InterlockedOr", ONLY_INTEGER, OR),
    ATOMIC("InterlockedXor", ONLY_INTEGER, XOR),
    ATOMIC("InterlockedExchange", ANY, EXCHANGE),
    COMPARE_STORE("InterlockedCompareStore", ONLY_INTEGER),
    COMPARE_STORE("InterlockedCompareStoreFloatBitwise", ONLY_FLOAT),
    COMPARE_EXCHANGE("InterlockedCompareExchange", ONLY_INTEGER),
    COMPARE_EXCHANGE("InterlockedCompareExchangeFloatBitwise", ONLY_FLOAT),

    // Waves.
    SYSTEM_VALUE("WaveGetLaneIndex", UINT, IR_SV_LANE_INDEX),
    SYSTEM_VALUE("WaveGetLaneCount", UINT, IR_SV_LANE_COUNT),
    {"WaveIsFirstLane", BOOL, {VOID}, AS(WAVE_IS_FIRST)},
    {"WaveActiveAnyTrue", BOOL, {BOOL}, AS(WAVE_ANY)},
    {"WaveActiveAllTrue", BOOL, {BOOL}, AS(WAVE_ALL)},
    {"WaveActiveAllEqual", BOOLS, {T}, BY(ALL_EQUAL)},
    {"WaveActiveBallot", UINT4, {BOOL}, AS(WAVE_BALLOT)},
    {"WaveActiveCountBits", UINT, {BOOL}, AS(WAVE_COUNT_BITS)},
    {"WavePrefixCountBits", UINT, {BOOL}, AS(WAVE_PREFIX_COUNT_BITS)},
    {"WaveReadLaneFirst", T, {T}, EACH(WAVE_READ_FIRST)},
    {"WaveReadLaneAt", T, {T, UINT}, EACH(WAVE_READ_LANE)},
    WAVE("WaveActiveSum", NUMBER, WAVE_REDUCE, ADD),
    WAVE("WaveActiveProduct", NUMBER, WAVE_REDUCE, MULTIPLY),
    WAVE("WaveActiveMin", NUMBER, WAVE_REDUCE, MIN),
    WAVE("WaveActiveMax", NUMBER, WAVE_REDUCE, MAX),
    WAVE("WaveActiveBitAnd", ONLY_INTEGER, WAVE_REDUCE, AND),
    WAVE("WaveActiveBitOr", ONLY_INTEGER, WAVE_REDUCE, OR),
    WAVE("WaveActiveBitXor", ONLY_INTEGER, WAVE_REDUCE, XOR),
    WAVE("WavePrefixSum", NUMBER, WAVE_PREFIX, ADD),
    WAVE("WavePrefixProduct", NUMBER, WAVE_PREFIX, MULTIPLY),
    {"WaveMatch", UINT4, {T}, BY(MATCH), .model = 65},
    MULTI_PREFIX("WaveMultiPrefixSum", NUMBER, ADD),
    MULTI_PREFIX("WaveMultiPrefixProduct", NUMBER, MULTIPLY),
    MULTI_PREFIX("WaveMultiPrefixBitAnd", INTEGER, AND),
    MULTI_PREFIX("WaveMultiPrefixBitOr", INTEGER, OR),
    MULTI_PREFIX("WaveMultiPrefixBitXor", INTEGER, XOR),
    {"WaveMultiPrefixCountBits", UINT, {BOOL, UINT4}, BY(MULTI_PREFIX), .model = 65},
    {"QuadReadAcrossX", T, {T}, EACH(QUAD_SWAP), .imm = 0},
    {"QuadReadAcrossY", T, {T}, EACH(QUAD_SWAP), .imm = 1},
    {"QuadReadAcrossDiagonal", T, {T}, EACH(QUAD_SWAP), .imm = 2},
    {"QuadReadLaneAt", T, {T, UINT}, EACH(QUAD_READ_LANE)},
    {"QuadAny", BOOL, {BOOL}, AS(QUAD_ANY)},
    {"QuadAll", BOOL, {BOOL}, AS(QUAD_ALL)},

    // Tessellation and meshes.
    {"ProcessIsolineTessFactors", VOID, {FLOAT, FLOAT, FLOAT_OUT, FLOAT_OUT}, BY(TESS_FACTORS)},
    TESS_FACTORS("ProcessTriTessFactors", FLOAT3, FLOAT, FLOAT3_OUT, FLOAT_OUT, FLOAT_OUT),
    TESS_FACTORS("ProcessQuadTessFactors", FLOAT4, FLOAT, FLOAT4_OUT, FLOAT2_OUT, FLOAT2_OUT),
    TESS_FACTORS("Process2DQuadTessFactors", FLOAT4, FLOAT2, FLOAT4_OUT, FLOAT2_OUT, FLOAT2_OUT),
    {"SetMeshOutputCounts", VOID, {UINT, UINT}, BY(SET_MESH_COUNTS), .model = 65},
    {"DispatchMesh", VOID, {UINT, UINT, UINT, MESH_PAYLOAD}, BY(DISPATCH_MESH), .model = 65},

    // Ray tracing.
    {"TraceRay", VOID, {SCENE, UINT, UINT, UINT, UINT, UINT, RAY, PAYLOAD}, BY(TRACE_RAY), AS(TRACE_RAY)},
    {"CallShader", VOID, {UINT, PAYLOAD}, BY(CALL_SHADER)},
    {"ReportHit", BOOL, {FLOAT, UINT, ATTRIBUTES}, BY(REPORT_HIT)},
    {"IgnoreHit", VOID, {VOID}, BY(END_HIT), AS(IGNORE_HIT)},
    {"AcceptHitAndEndSearch", VOID, {VOID}, BY(END_HIT), AS(ACCEPT_HIT)},
    SYSTEM_VALUE("DispatchRaysIndex", UINT3, IR_SV_LAUNCH_ID),
    SYSTEM_VALUE("DispatchRaysDimensions", UINT3, IR_SV_LAUNCH_SIZE),
    SYSTEM_VALUE("WorldRayOrigin", FLOAT3, IR_SV_WORLD_RAY_ORIGIN),
    SYSTEM_VALUE("WorldRayDirection", FLOAT3, IR_SV_WORLD_RAY_DIRECTION),
    SYSTEM_VALUE("ObjectRayOrigin", FLOAT3, IR_SV_OBJECT_RAY_ORIGIN),
    SYSTEM_VALUE("ObjectRayDirection", FLOAT3, IR_SV_OBJECT_RAY_DIRECTION),
    SYSTEM_VALUE("RayTMin", FLOAT, IR_SV_RAY_T_MIN),
    SYSTEM_VALUE("RayTCurrent", FLOAT, IR_SV_RAY_T_CURRENT),
    SYSTEM_VALUE("RayFlags", UINT, IR_SV_RAY_FLAGS),
    SYSTEM_VALUE("HitKind", UINT, IR_SV_HIT_KIND),
    SYSTEM_VALUE("InstanceIndex", UINT, IR_SV_RAY_INSTANCE_INDEX),
    SYSTEM_VALUE("InstanceID", UINT, IR_SV_RAY_INSTANCE_ID),
    SYSTEM_VALUE("GeometryIndex", UINT, IR_SV_RAY_GEOMETRY_INDEX),
    SYSTEM_VALUE("PrimitiveIndex", UINT, IR_SV_PRIMITIVE_ID),
    SYSTEM_VALUE("ObjectToWorld", FLOAT3X4, IR_SV_OBJECT_TO_WORLD | MATRIX_TRANSPOSED),
    SYSTEM_VALUE("ObjectToWorld3x4", FLOAT3X4, IR_SV_OBJECT_TO_WORLD | MATRIX_TRANSPOSED),
    SYSTEM_VALUE("ObjectToWorld4x3", FLOAT4X3, IR_SV_OBJECT_TO_WORLD),
    SYSTEM_VALUE("WorldToObject", FLOAT3X4, IR_SV_WORLD_TO_OBJECT | MATRIX_TRANSPOSED),
    SYSTEM_VALUE("WorldToObject3x4", FLOAT3X4, IR_SV_WORLD_TO_OBJECT | MATRIX_TRANSPOSED),
    SYSTEM_VALUE("WorldToObject4x3", FLOAT4X3, IR_SV_WORLD_TO_OBJECT),

    {"printf", VOID, {STRING, MORE}, BY(PRINTF)},
    {"source_mark", VOID, {VOID}, BY(IDENTITY)},
    REFUSED("abort", VOID),
    REFUSED("tex1D", FLOAT4),
    REFUSED("tex2D", FLOAT4),
    REFUSED("tex2Dlod", FLOAT4),
    REFUSED("tex3D", FLOAT4),
    REFUSED("texCUBE", FLOAT4),
    {0},
};

const Intrinsic intrinsic_dx_functions[] = {
    {"MaybeReorderThread", VOID, {HIT_OBJECT}, BY(REORDER)},
    {"MaybeReorderThread", VOID, {UINT, UINT}, BY(REORDER)},
    {"MaybeReorderThread", VOID, {HIT_OBJECT, UINT, UINT}, BY(REORDER)},
    {0},
};

const Intrinsic intrinsic_hit_functions[] = {
    {"MakeNop", HIT_OBJECT, {VOID}, BY(MAKE_HIT)},
    {"MakeMiss", HIT_OBJECT, {UINT, UINT, RAY}, BY(MAKE_HIT)},
    {"FromRayQuery", HIT_OBJECT, {RAY_QUERY}, BY(HIT_FROM_QUERY)},
    {"FromRayQuery", HIT_OBJECT, {RAY_QUERY, UINT, ATTRIBUTES}, BY(HIT_FROM_QUERY)},
    {"TraceRay", HIT_OBJECT, {SCENE, UINT, UINT, UINT, UINT, UINT, RAY, PAYLOAD}, BY(TRACE_RAY), AS(HIT_TRACE)},
    {"Invoke", VOID, {HIT_OBJECT, PAYLOAD}, BY(INVOKE_HIT)},
    {0},
};

const Intrinsic intrinsic_vk_functions[] = {
    {"ReadClock", UINT64, {UINT}, AS(READ_CLOCK)},
    {"RawBufferLoad", TYPE_ARGUMENT, {UINT64, OPTIONAL, UINT}, BY(ADDRESS_LOAD)},
    {"RawBufferStore", VOID, {UINT64, TYPE_ARGUMENT, OPTIONAL, UINT}, BY(ADDRESS_STORE)},
    {"static_pointer_cast", TYPE_ARGUMENT, {ANY}, BY(POINTER_CAST)},
    {"reinterpret_pointer_cast", TYPE_ARGUMENT, {ANY}, BY(POINTER_CAST)},
    {"ext_execution_mode", VOID, {UINT, MORE}, BY(EXECUTION_MODE)},
    {"ext_execution_mode_id", VOID, {UINT, MORE}, BY(EXECUTION_MODE), .imm = 1},
    {0},
};
// clang-format on

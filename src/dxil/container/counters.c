// Counts a module's instructions, in the classes that dxc has for them.
#include "dxil/container/counters.h"

#include "dxil/bitcode/operations.h"

const char dxil_counter_names[DXIL_COUNTER_LIMIT][20] = {"",
#define COUNTER(id, name) name,
                                                         DXIL_COUNTERS(COUNTER)
#undef COUNTER
};

// dxc counts FMad in no class.
// clang-format off
#define IN(counter, op) [DXIL_##op] = DXIL_COUNT_##counter
static const uint8_t operation_counters[DXIL_OP_LIMIT + 1] = {
    IN(FLOATS, FABS), IN(FLOATS, SATURATE), IN(FLOATS, IS_NAN), IN(FLOATS, IS_INF),
    IN(FLOATS, IS_FINITE), IN(FLOATS, IS_NORMAL), IN(FLOATS, COS), IN(FLOATS, SIN),
    IN(FLOATS, TAN), IN(FLOATS, ACOS), IN(FLOATS, ASIN), IN(FLOATS, ATAN), IN(FLOATS, HCOS),
    IN(FLOATS, HSIN), IN(FLOATS, HTAN), IN(FLOATS, EXP), IN(FLOATS, FRC), IN(FLOATS, LOG),
    IN(FLOATS, SQRT), IN(FLOATS, RSQRT), IN(FLOATS, ROUND_NE), IN(FLOATS, ROUND_NI),
    IN(FLOATS, ROUND_PI), IN(FLOATS, ROUND_Z), IN(FLOATS, FMAX), IN(FLOATS, FMIN),
    IN(FLOATS, FMA), IN(FLOATS, DOT2), IN(FLOATS, DOT3), IN(FLOATS, DOT4),
    IN(FLOATS, DOT2_ADD_HALF), IN(FLOATS, FDOT),
    IN(SIGNED, IMAX), IN(SIGNED, IMIN), IN(SIGNED, IMUL), IN(SIGNED, IMAD), IN(SIGNED, IBFE),
    IN(SIGNED, DOT4_ADD_I8_PACKED), IN(SIGNED, VECTOR_REDUCE_AND), IN(SIGNED, VECTOR_REDUCE_OR),
    IN(UNSIGNED, BFREV), IN(UNSIGNED, COUNTBITS), IN(UNSIGNED, FIRSTBIT_LO),
    IN(UNSIGNED, FIRSTBIT_HI), IN(UNSIGNED, FIRSTBIT_SIGNED_HI), IN(UNSIGNED, UMAX),
    IN(UNSIGNED, UMIN), IN(UNSIGNED, UMUL), IN(UNSIGNED, UDIV), IN(UNSIGNED, UADDC),
    IN(UNSIGNED, USUBB), IN(UNSIGNED, UMAD), IN(UNSIGNED, MSAD), IN(UNSIGNED, UBFE),
    IN(UNSIGNED, BFI), IN(UNSIGNED, DOT4_ADD_U8_PACKED),
    IN(ATOMICS, BUFFER_UPDATE_COUNTER), IN(ATOMICS, ATOMIC_BIN_OP),
    IN(ATOMICS, ATOMIC_COMPARE_EXCHANGE),
    IN(BARRIERS, BARRIER), IN(BARRIERS, BARRIER_BY_MEMORY_TYPE),
    IN(BARRIERS, BARRIER_BY_MEMORY_HANDLE),
    IN(EMITS, EMIT_STREAM), IN(EMITS, EMIT_THEN_CUT_STREAM),
    IN(CUTS, CUT_STREAM),
    IN(INPUT_LOADS, LOAD_INPUT), IN(INPUT_LOADS, LOAD_OUTPUT_CONTROL_POINT),
    IN(INPUT_LOADS, LOAD_PATCH_CONSTANT),
    IN(OUTPUT_STORES, STORE_OUTPUT), IN(OUTPUT_STORES, STORE_PATCH_CONSTANT),
    IN(OUTPUT_STORES, STORE_VERTEX_OUTPUT), IN(OUTPUT_STORES, STORE_PRIMITIVE_OUTPUT),
    IN(PLAIN_SAMPLES, SAMPLE), IN(PLAIN_SAMPLES, SAMPLE_LEVEL), IN(PLAIN_SAMPLES, TEXTURE_GATHER),
    IN(PLAIN_SAMPLES, TEXTURE_GATHER_RAW),
    IN(BIASED_SAMPLES, SAMPLE_BIAS),
    IN(GRADIENT_SAMPLES, SAMPLE_GRAD),
    IN(COMPARISON_SAMPLES, SAMPLE_CMP), IN(COMPARISON_SAMPLES, SAMPLE_CMP_LEVEL_ZERO),
    IN(COMPARISON_SAMPLES, TEXTURE_GATHER_CMP), IN(COMPARISON_SAMPLES, SAMPLE_CMP_LEVEL),
    IN(COMPARISON_SAMPLES, SAMPLE_CMP_GRAD), IN(COMPARISON_SAMPLES, SAMPLE_CMP_BIAS),
    IN(RESOURCE_LOADS, TEXTURE_LOAD), IN(RESOURCE_LOADS, BUFFER_LOAD),
    IN(RESOURCE_LOADS, RAW_BUFFER_LOAD), IN(RESOURCE_LOADS, RAW_BUFFER_VECTOR_LOAD),
    IN(RESOURCE_STORES, TEXTURE_STORE), IN(RESOURCE_STORES, BUFFER_STORE),
    IN(RESOURCE_STORES, RAW_BUFFER_STORE), IN(RESOURCE_STORES, WRITE_SAMPLER_FEEDBACK),
    IN(RESOURCE_STORES, WRITE_SAMPLER_FEEDBACK_BIAS),
    IN(RESOURCE_STORES, WRITE_SAMPLER_FEEDBACK_LEVEL),
    IN(RESOURCE_STORES, WRITE_SAMPLER_FEEDBACK_GRAD), IN(RESOURCE_STORES, TEXTURE_STORE_SAMPLE),
    IN(RESOURCE_STORES, RAW_BUFFER_VECTOR_STORE),
};
#undef IN
// clang-format on

static DxilCounter binary_counter(const BcValueInfo *info) {
    enum {
        SIGNED =
            1 << BC_ADD | 1 << BC_SUB | 1 << BC_MUL | 1 << BC_SDIV | 1 << BC_SREM | 1 << BC_ASHR
    };
    if (bc_lane_type(info->type)->kind == BC_TYPE_FLOAT)
        return DXIL_COUNT_FLOATS;
    return SIGNED >> info->detail & 1 ? DXIL_COUNT_SIGNED : DXIL_COUNT_UNSIGNED;
}

static DxilCounter cast_counter(BcCast cast) {
    static const uint8_t counters[BC_CAST_COUNT] = {
        [BC_TRUNC] = DXIL_COUNT_SIGNED,  [BC_SEXT] = DXIL_COUNT_SIGNED,
        [BC_ZEXT] = DXIL_COUNT_UNSIGNED, [BC_FPTOUI] = DXIL_COUNT_FLOATS,
        [BC_FPTOSI] = DXIL_COUNT_FLOATS, [BC_UITOFP] = DXIL_COUNT_FLOATS,
        [BC_SITOFP] = DXIL_COUNT_FLOATS, [BC_FPTRUNC] = DXIL_COUNT_FLOATS,
        [BC_FPEXT] = DXIL_COUNT_FLOATS};
    return (DxilCounter)counters[cast];
}

// The counters of an array that can be written, by where it lives.
typedef struct ArrayCounters {
    DxilCounter bytes, accesses;
} ArrayCounters;

static ArrayCounters array_counters(const BcModule *module, BcValue root) {
    const BcValueInfo *info = bc_info(module, root);
    if ((info->op != BC_ALLOCA && info->op != BC_VARIABLE) ||
        info->type->element->kind != BC_TYPE_ARRAY)
        return (ArrayCounters){0};
    if (info->op == BC_ALLOCA)
        return (ArrayCounters){DXIL_COUNT_LOCAL_BYTES, DXIL_COUNT_LOCAL_ACCESSES};
    if (info->type->count == BC_SPACE_GROUP_SHARED)
        return (ArrayCounters){DXIL_COUNT_SHARED_BYTES, DXIL_COUNT_SHARED_ACCESSES};
    const BcSymbol *symbol = bc_symbol(module, root);
    if (symbol->is_constant || symbol->linkage != BC_INTERNAL)
        return (ArrayCounters){0};
    return (ArrayCounters){DXIL_COUNT_STATIC_BYTES, DXIL_COUNT_STATIC_ACCESSES};
}

static void count_bytes(const BcModule *module, BcValue root, uint32_t *counts) {
    counts[array_counters(module, root).bytes] += bc_info(module, root)->type->element->size;
}

static void count_code(const BcModule *module, Words code, uint32_t *counts) {
    counts[DXIL_COUNT_INSTRUCTIONS] += code.count;
    for (const BcValue *value = code.items; value < code.items + code.count; value++) {
        const BcValueInfo *info = bc_info(module, *value);
        switch (info->op) {
        case BC_LABEL:
            counts[DXIL_COUNT_INSTRUCTIONS]--;
            break;
        case BC_CALL: {
            DxilOp op = dxil_op_of(module, *value);
            counts[operation_counters[op]]++;
            counts[DXIL_COUNT_CUTS] += op == DXIL_EMIT_THEN_CUT_STREAM;
            break;
        }
        case BC_BINARY:
            counts[binary_counter(info)]++;
            break;
        case BC_CAST:
            counts[cast_counter((BcCast)info->detail)]++;
            break;
        case BC_COMPARE:
            counts[bc_compares_floats((BcPredicate)info->detail) ? DXIL_COUNT_FLOATS
                                                                 : DXIL_COUNT_SIGNED]++;
            break;
        case BC_ATOMIC:
        case BC_COMPARE_EXCHANGE:
            counts[DXIL_COUNT_ATOMICS]++;
            break;
        case BC_BRANCH:
            counts[DXIL_COUNT_BRANCHES] += info->operand_count > 1;
            break;
        case BC_ALLOCA:
            count_bytes(module, *value, counts);
            break;
        case BC_LOAD:
        case BC_STORE:
            counts[array_counters(module, bc_root_pointer(module, bc_operand(module, *value, 0)))
                       .accesses]++;
            break;
        default:
            break;
        }
    }
}

void dxil_count_instructions(const BcModule *module, uint32_t counts[DXIL_COUNTER_LIMIT]) {
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const BcSymbol *symbol = module->symbols.items[i];
        if (symbol->code.count > 0)
            count_code(module, symbol->code, counts);
        else
            count_bytes(module, symbol->value, counts);
    }
}

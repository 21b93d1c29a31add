// Matches types against patterns, and instructions against the rows of shapes.def and glsl.def.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

// What a row can ask of an operand, beyond the bits of a Pattern.
enum {
    SAME = 1 << 19,        // the result's type
    LIKE_LANES = 1 << 20,  // the result's form and size
    LIKE_WIDTH = 1 << 21,  // the result's component width
    LIKE_SCALAR = 1 << 22, // the result's component type
    AS_BEFORE = 1 << 23,   // the type of the operand before
    WIDTH_AS_BEFORE = 1 << 24,
    CONSTANT = 1 << 25,

    ROLE = 1 << 26, // times one of a few numbers that stand alone
    SCENE = 1 * ROLE,
    QUERY = 2 * ROLE,
    HIT = 3 * ROLE,
    PAYLOAD = 4 * ROLE,
    CALLABLE_DATA = 5 * ROLE,
    ATTRIBUTES = 6 * ROLE,
    TASK_PAYLOAD = 7 * ROLE,
    RAY_FLAGS = 8 * ROLE,
    HINT = 9 * ROLE,

    ANY = 0,
    ELEMENTWISE = LANES | COOPERATIVE,
    COMPONENT = SCALAR | LIKE_SCALAR,
    ALIKE = LIKE_LANES | LIKE_SCALAR,
    INTS_ALIKE = INT | LIKE_LANES | LIKE_WIDTH,
    PLAIN = BOOL | INT | FLOAT | LANES,
    BALLOT = UINT | VECTOR4,
    OFFSET = INT | SCALAR | BITS32 | BITS64,
    NUMBERS = INT | FLOAT | SCALAR | ARRAY,
    CHOICE = INT32 | CONSTANT,
};

#define RAY FLOAT3, FLOAT32, FLOAT3, FLOAT32
#define TRACE SCENE, RAY_FLAGS, INT32, INT32, INT32, INT32, RAY
#define RECORD HIT, SCENE, INT32, INT32, INT32, UINT32, UINT32
#define INTERSECTED QUERY, INT32 | CONSTANT

typedef struct Shape {
    uint32_t stages, count;
    const Pattern *patterns; // the result's first
} Shape;

#define STAGED(stages, ...)                                   \
    {                                                         \
        static const Pattern patterns[] = {__VA_ARGS__};      \
        return (Shape){stages, COUNT_OF(patterns), patterns}; \
    }
#define SHAPE(...) STAGED(ALL_STAGES, __VA_ARGS__)

static Shape core_shape(uint32_t opcode) {
    switch (opcode) {
#define OP(name) case SpvOp##name:
#include "spirv/val/shapes.def"
#undef OP
    default:
        return (Shape){0};
    }
}

static Shape glsl_shape(uint32_t number) {
    switch (number) {
#define OP(name) case SpvGlsl##name:
#include "spirv/val/glsl.def"
#undef OP
    default:
        return (Shape){0};
    }
}

bool spirv_matches(const Type *type, Pattern pattern) {
    if (pattern & ARRAY) {
        uint32_t length = pattern / ELEMENT & FIELD_MASK;
        if (type->opcode != SpvOpTypeArray || (length && type->count != length))
            return false;
        type = type->element;
    }
    Pattern shared = type->traits & pattern;
    if (((pattern & KINDS) && !(shared & KINDS)) || ((pattern & FORMS) && !(shared & FORMS)) ||
        ((pattern & WIDTHS) && !(shared & WIDTHS)))
        return false;
    uint32_t lanes = pattern / LANE & FIELD_MASK;
    if (lanes && (pattern & MATRIX))
        return type->count == 4 && type->element->count == lanes;
    return !lanes || type->count == lanes || type->count == 0;
}

const Type *spirv_expect(Validator *v, uint32_t word, Pattern pattern) {
    const Type *type = operand_type(v, word);
    REQUIRE(spirv_matches(type, pattern), "%s must be %s, but has the type %s",
            spirv_operand_name(v, word),
            spirv_describe_pattern(v, pattern & FORMS ? pattern : pattern | LANES),
            type_name(v, type));
    return type;
}

void spirv_expect_result(Validator *v, Pattern pattern) {
    REQUIRE(spirv_matches(v->result, pattern), "the result must be %s",
            spirv_describe_pattern(v, pattern));
}

void spirv_expect_type(Validator *v, uint32_t word, const Type *type) {
    REQUIRE(operand_type(v, word) == type, "%s must have the type %s, but has %s",
            spirv_operand_name(v, word), type_name(v, type), type_name(v, operand_type(v, word)));
}

void spirv_expect_constant(Validator *v, uint32_t word) {
    REQUIRE(is_constant(opcode_of(v, v->words[word])), "%s must be a constant",
            spirv_operand_name(v, word));
}

const Type *spirv_expect_pointer(Validator *v, uint32_t word) {
    const Type *type = operand_type(v, word);
    REQUIRE(is_pointer(type), "%s must be a pointer", spirv_operand_name(v, word));
    return type;
}

static void expect_variable(Validator *v, uint32_t word, uint32_t storage, uint32_t other) {
    uint32_t actual = operand_type(v, word)->storage;
    REQUIRE(is_variable(opcode_of(v, v->words[word])) && (actual == storage || actual == other),
            "%s must be a variable in %s%s%s", spirv_operand_name(v, word), storage_name(storage),
            other == storage ? "" : " or ", other == storage ? "" : storage_name(other));
}

static void check_ray_flags(Validator *v, uint32_t word) {
    spirv_expect(v, word, INT32);
    uint32_t flags = constant_or_nothing(v, v->words[word]);
    if (flags != NOTHING && (flags & SpvRayFlagsForceOpacityMicromap2StateEXTMask))
        REQUIRE_CAPABILITY(RayTracingOpacityMicromapKHR, "forcing two-state micromaps");
}

static void check_role(Validator *v, uint32_t word, Pattern role) {
    const Type *type = operand_type(v, word);
    uint32_t pointee = is_pointer(type) ? type->element->opcode : SpvOpNop;
    switch (role) {
    case SCENE:
        REQUIRE(type->opcode == SpvOpTypeAccelerationStructureKHR,
                "%s must be an acceleration structure", spirv_operand_name(v, word));
        break;
    case QUERY:
        REQUIRE(pointee == SpvOpTypeRayQueryKHR, "%s must point to a ray query",
                spirv_operand_name(v, word));
        break;
    case HIT:
        REQUIRE(pointee == SpvOpTypeHitObjectNV || pointee == SpvOpTypeHitObjectEXT,
                "%s must point to a hit object", spirv_operand_name(v, word));
        break;
    case PAYLOAD:
        expect_variable(v, word, SpvStorageClassRayPayloadKHR,
                        SpvStorageClassIncomingRayPayloadKHR);
        break;
    case CALLABLE_DATA:
        expect_variable(v, word, SpvStorageClassCallableDataKHR,
                        SpvStorageClassIncomingCallableDataKHR);
        break;
    case ATTRIBUTES:
        expect_variable(v, word, SpvStorageClassHitObjectAttributeEXT,
                        SpvStorageClassHitObjectAttributeNV);
        break;
    case TASK_PAYLOAD:
        expect_variable(v, word, SpvStorageClassTaskPayloadWorkgroupEXT,
                        SpvStorageClassTaskPayloadWorkgroupEXT);
        break;
    case RAY_FLAGS:
        check_ray_flags(v, word);
        break;
    default:
        spirv_expect(v, word, INT32);
        REQUIRE(word + 1 < v->at->word_count, "a hint must come with its number of bits");
        break;
    }
}

static void check_operand(Validator *v, uint32_t word, Pattern pattern) {
    const Type *result = v->result;
    const Type *type = spirv_expect(v, word, pattern);
    if (pattern & CONSTANT)
        spirv_expect_constant(v, word);
    if (pattern & AS_BEFORE)
        spirv_expect_type(v, word, operand_type(v, word - 1));
    if (pattern & WIDTH_AS_BEFORE)
        REQUIRE(type->width == operand_type(v, word - 1)->width,
                "%s must be as wide as the operand before it", spirv_operand_name(v, word));
    if (type == result)
        return;
    if (pattern & SAME)
        spirv_expect_type(v, word, result);
    if (pattern & LIKE_LANES) {
        REQUIRE((type->traits & result->traits & FORMS) && same_lanes(type, result),
                "%s must have as many components as the result", spirv_operand_name(v, word));
        if (result->traits & COOPERATIVE)
            spirv_check_matrix_shapes(v, result, type,
                                      v->entry->instruction_class == SPIRV_CLASS_CONVERSION);
    }
    if (pattern & LIKE_WIDTH)
        REQUIRE(type->width == result->width, "%s must have components as wide as the result's",
                spirv_operand_name(v, word));
    if (pattern & LIKE_SCALAR)
        REQUIRE(type->scalar == result->scalar, "%s must be made of %s, like the result",
                spirv_operand_name(v, word), type_name(v, result->scalar));
}

static void check_shape(Validator *v, Shape shape, uint32_t first_word) {
    if (shape.count == 0)
        return;
    if (shape.stages != ALL_STAGES)
        spirv_limit_stages(v, shape.stages, spirv_name(v->entry->name));
    spirv_expect_result(v, shape.patterns[0]);
    uint32_t count = min_u32(shape.count - 1, v->at->word_count - first_word);
    for (uint32_t i = 0; i < count; i++) {
        Pattern pattern = shape.patterns[1 + i];
        if (pattern >= ROLE)
            check_role(v, first_word + i, pattern);
        else if (pattern != ANY)
            check_operand(v, first_word + i, pattern);
    }
}

void spirv_check_shape(Validator *v, uint32_t opcode, uint32_t first_word) {
    Shape shape = core_shape(opcode);
    check_shape(v, shape, first_word);
    if (shape.stages == DERIVATIVES && v->result->width == 16)
        REQUIRE(v->extensions[SPV_AMD_gpu_shader_half_float],
                "a derivative must be of 32-bit floats");
}

void spirv_check_glsl_shape(Validator *v) {
    check_shape(v, glsl_shape(v->words[SPIRV_EXTENDED_NUMBER]), SPIRV_EXTENDED_OPERANDS);
}

// Vulkan's rules for built-in variables, from the rows of built_ins.def.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

typedef enum BuiltInFlags {
    PER_VERTEX = 1 << 0, // may be inside an array with an element for each vertex
    PER_PRIMITIVE = 1 << 1,
    PER_VIEW = 1 << 2,
    HEAP = 1 << 3,
    NOT_MEMBER = 1 << 7,
    // Where a stage has the wrong direction, its rule is not the one about the storage class:
    OUTPUT_RULE_BEFORE = 1 << 4, // it comes just before that
    RULE_EACH_WAY = 1 << 5,      // the two before that are for wrong inputs and wrong outputs
    RULES_BEFORE_TYPE = 1 << 6,  // likewise, before the rule about the type
} BuiltInFlags;

enum {
    AFTER_VERTEX = TESSELLATION | GEOMETRY,
    BEFORE_RASTER = VERTEX | AFTER_VERTEX | MESH,
    LAST_BEFORE_RASTER = BEFORE_RASTER & ~TESS_CONTROL,
    FLOAT2 = FLOAT | BITS32 | VECTOR2,
    FLOAT4 = FLOAT | BITS32 | VECTOR4,
    INT2 = INT | BITS32 | VECTOR2,
    INT3 = INT | BITS32 | VECTOR3,
    INT4 = INT | BITS32 | VECTOR4,
};

typedef struct BuiltIn {
    Pattern type;
    uint32_t readers, writers;
    uint16_t value, flags;
    uint16_t stage_rule, storage_rule, type_rule;
} BuiltIn;

static const BuiltIn built_ins[] = {
#define BUILT_IN(name, type, readers, writers, ...) \
    {type, readers, writers, SpvBuiltIn##name, __VA_ARGS__},
#include "spirv/val/built_ins.def"
#undef BUILT_IN
};

// The rules of a mesh shader's outputs for each primitive.
typedef struct MeshRules {
    uint16_t value, decoration, type, size, block_size;
} MeshRules;

static const MeshRules mesh_rules[] = {
    {SpvBuiltInPrimitiveId, 7040, 10595, 10596, 10597},
    {SpvBuiltInLayer, 7039, 10592, 10593, 10594},
    {SpvBuiltInViewportIndex, 7060, 10601, 10602, 10603},
    {SpvBuiltInPrimitiveShadingRateKHR, 7059, 10598, 10599, 10600},
    {SpvBuiltInCullPrimitiveEXT, 7038, 7036, 10589, 10590},
};

static const BuiltIn *find_built_in(uint32_t value) {
    for (size_t i = 0; i < COUNT_OF(built_ins); i++) {
        if (built_ins[i].value == value)
            return &built_ins[i];
    }
    return NULL;
}

static const MeshRules *find_mesh_rules(const BuiltIn *row) {
    const MeshRules *rules = mesh_rules;
    while (rules->value != row->value)
        rules++;
    return rules;
}

// The start of a message.
static const char *subject(Validator *v, const BuiltIn *row, uint32_t rule) {
    const char *name = spirv_value_name(SpvKindBuiltIn, row->value);
    return rule ? str_format(v->arena, "[%s-%s-%05u] %s", name, name, rule, name) : name;
}

void spirv_check_built_in_declaration(Validator *v, const Decoration *decoration) {
    const BuiltIn *row = find_built_in(decoration->operands[0]);
    VULKAN_REQUIRES(decoration->operands[0] != SpvBuiltInVertexId,
                    "Vulkan has VertexIndex in place of VertexId");
    if (!row || !v->vulkan)
        return;
    const Instruction *target = definition(v, decoration->target);
    const Type *type = node_at(v, target)->type;
    bool is_member = decoration->member != NOTHING;
    REQUIRE(!is_member || !(row->flags & (HEAP | NOT_MEMBER)), "%s cannot be a member",
            subject(v, row, 0));
    if (is_member)
        type = type->members[decoration->member].type;
    else if (is_variable(target->opcode))
        type = stored_type(v, target);
    if ((row->flags & PER_VIEW) && is_array(type))
        type = type->element;
    bool is_arrayed = (row->flags & (PER_VERTEX | PER_PRIMITIVE)) && !is_member && is_array(type);
    bool is_for_mesh = (row->flags & PER_PRIMITIVE) && HAS(MeshShadingEXT);
    REQUIRE(
        spirv_matches(type, row->type) || (is_arrayed && spirv_matches(type->element, row->type)),
        "%s must be %s", subject(v, row, is_for_mesh ? find_mesh_rules(row)->type : row->type_rule),
        spirv_describe_pattern(v, row->type));
}

// One built-in of a variable.
typedef struct Use {
    const BuiltIn *row;
    const Node *variable;
    const Member *member; // null if the variable itself is the built-in
    const Type *data;     // of the whole variable
} Use;

static void check_storage(Validator *v, const Use *use) {
    const BuiltIn *row = use->row;
    uint32_t storage = use->variable->type->storage;
    if (row->flags & HEAP)
        REQUIRE(storage == SpvStorageClassUniformConstant, "%s must be in UniformConstant",
                subject(v, row, row->storage_rule));
    else
        REQUIRE((storage == SpvStorageClassInput && row->readers) ||
                    (storage == SpvStorageClassOutput && row->writers),
                "%s cannot be in %s", subject(v, row, row->storage_rule), storage_name(storage));
}

static uint32_t direction_rule(const BuiltIn *row, bool is_input) {
    if (row->flags & OUTPUT_RULE_BEFORE)
        return row->storage_rule - 1U;
    if (row->flags & (RULE_EACH_WAY | RULES_BEFORE_TYPE))
        return (row->flags & RULE_EACH_WAY ? row->storage_rule : row->type_rule) - 1U - is_input;
    return row->value == SpvBuiltInPrimitiveId && is_input ? 4336 : row->storage_rule;
}

static void check_primitive_count(Validator *v, const Use *use, const EntryPoint *entry,
                                  uint32_t rule) {
    uint32_t count =
        spirv_find_mode(v, entry, SpvExecutionModeOutputPrimitivesEXT)[SPIRV_MODE_OPERANDS];
    REQUIRE(!is_array(use->data) || !use->data->count || use->data->count == count,
            "%s must have an element for each of the %u primitives", subject(v, use->row, rule),
            count);
}

static void check_mesh_output(Validator *v, const Use *use, const EntryPoint *entry) {
    static const uint16_t topologies[] = {SpvExecutionModeOutputPoints,
                                          SpvExecutionModeOutputLinesEXT,
                                          SpvExecutionModeOutputTrianglesEXT};
    const BuiltIn *row = use->row;
    uint32_t topology = row->value - (uint32_t)SpvBuiltInPrimitivePointIndicesEXT;
    if (topology < COUNT_OF(topologies)) {
        REQUIRE(spirv_find_mode(v, entry, topologies[topology]), "%s needs the %s mode",
                subject(v, row, row->stage_rule + 1U),
                spirv_value_name(SpvKindExecutionMode, topologies[topology]));
        check_primitive_count(v, use, entry, row->type_rule + 2U);
    } else if (row->flags & PER_PRIMITIVE) {
        const MeshRules *rules = find_mesh_rules(row);
        REQUIRE(DECORATED(use->variable, PerPrimitiveEXT) ||
                    (use->member && DECORATED(use->member, PerPrimitiveEXT)),
                "%s must be PerPrimitiveEXT in a mesh shader", subject(v, row, rules->decoration));
        check_primitive_count(v, use, entry, use->member ? rules->block_size : rules->size);
    }
}

static void check_enabling(Validator *v, const Use *use, const EntryPoint *entry) {
    const BuiltIn *row = use->row;
    bool is_early = entry->stage & (VERTEX | TESS_EVALUATION);
    if (row->value == SpvBuiltInFragDepth)
        REQUIRE(spirv_find_mode(v, entry, SpvExecutionModeDepthReplacing),
                "%s needs the DepthReplacing mode", subject(v, row, 4216));
    else if (is_early && (row->value == SpvBuiltInLayer || row->value == SpvBuiltInViewportIndex))
        REQUIRE(HAS(ShaderViewportIndexLayerEXT) ||
                    (row->value == SpvBuiltInLayer ? HAS(ShaderLayer) : HAS(ShaderViewportIndex)),
                "%s needs a capability such as ShaderViewportIndexLayerEXT in this stage",
                subject(v, row, row->stage_rule + 1U));
    else if (row->value == SpvBuiltInPrimitiveId && entry->stage == FRAGMENT)
        REQUIRE(
            HAS(Geometry) || HAS(Tessellation) || HAS(MeshShadingEXT) || HAS(MeshShadingNV),
            "[PrimitiveId-Fragment-04333] PrimitiveId needs Geometry, Tessellation or mesh shading in a fragment shader");
    else if (row->value == SpvBuiltInTessLevelOuter || row->value == SpvBuiltInTessLevelInner)
        REQUIRE(DECORATED(use->variable, Patch) || (use->member && DECORATED(use->member, Patch)),
                "[TessLevelInner-10880] a tessellation level must be Patch");
}

static void check_use(Validator *v, const Use *use, const EntryPoint *entry, bool is_used) {
    const BuiltIn *row = use->row;
    if (!row)
        return;
    if (!entry) {
        check_storage(v, use);
        return;
    }
    uint32_t stage = entry->stage;
    if (!is_used && stage != MESH_EXT)
        return; // compilers list variables that only another entry point uses
    bool is_input = use->variable->type->storage != SpvStorageClassOutput;
    REQUIRE((row->readers | row->writers) & stage, "%s is only for %s, not %s",
            subject(v, row, row->stage_rule), spirv_describe_stages(v, row->readers | row->writers),
            spirv_describe_stages(v, stage));
    REQUIRE((is_input ? row->readers : row->writers) & stage, "%s cannot be an %s of the %s stage",
            subject(v, row, direction_rule(row, is_input)), is_input ? "input" : "output",
            spirv_describe_stages(v, stage));
    REQUIRE(use->member || !(stage & (VERTEX | FRAGMENT)) || !(row->flags & PER_VERTEX) ||
                spirv_matches(use->data, row->type),
            "%s must be %s in this stage", subject(v, row, row->type_rule),
            spirv_describe_pattern(v, row->type));
    check_enabling(v, use, entry);
    if (stage == MESH_EXT)
        check_mesh_output(v, use, entry);
}

// Without an entry point, checks what holds for all of them.
void spirv_check_built_ins(Validator *v, const Instruction *object, const EntryPoint *entry,
                           bool is_used) {
    if (!v->vulkan)
        return;
    point_at(v, object);
    Use use = {.variable = node_at(v, object), .data = stored_type(v, object)};
    if (DECORATED(use.variable, BuiltIn)) {
        use.row = find_built_in(use.variable->decorations->built_in);
        check_use(v, &use, entry, is_used);
    }
    const Type *block = use.data->base;
    for (uint32_t i = 0; block->has_built_ins && i < block->count; i++) {
        use.member = &block->members[i];
        use.row = find_built_in(use.member->decorations->built_in);
        check_use(v, &use, entry, is_used);
    }
}

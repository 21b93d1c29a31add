// What an entry point's attributes say of its stage.
#include "base/number.h"
#include "hlsl/lower/inline_spirv.h"
#include "hlsl/lower/signature.h"

typedef struct Word {
    const char *text;
    int value;
} Word;

static const Word domains[] = {
    {"isoline", IR_DOMAIN_ISOLINE}, {"tri", IR_DOMAIN_TRI}, {"quad", IR_DOMAIN_QUAD}, {0}};
static const Word partitionings[] = {{"integer", IR_PARTITIONING_INTEGER},
                                     {"pow2", IR_PARTITIONING_POW2},
                                     {"fractional_odd", IR_PARTITIONING_FRACTIONAL_ODD},
                                     {"fractional_even", IR_PARTITIONING_FRACTIONAL_EVEN},
                                     {0}};
static const Word patch_topologies[] = {{"point", IR_PRIMITIVE_POINT},
                                        {"line", IR_PRIMITIVE_LINE},
                                        {"triangle_cw", IR_PRIMITIVE_TRIANGLE_CW},
                                        {"triangle_ccw", IR_PRIMITIVE_TRIANGLE_CCW},
                                        {0}};
static const Word mesh_topologies[] = {{"point", IR_PRIMITIVE_POINT},
                                       {"line", IR_PRIMITIVE_LINE},
                                       {"triangle", IR_PRIMITIVE_TRIANGLE},
                                       {0}};

static const struct {
    AttributeKind attribute;
    IrEntryFlags flag;
} pixel_flags[] = {
    {ATTRIBUTE_EARLY_DEPTH_STENCIL, IR_ENTRY_EARLY_DEPTH_STENCIL},
    {ATTRIBUTE_WAVE_OPS_INCLUDE_HELPERS, IR_ENTRY_WAVE_OPS_INCLUDE_HELPERS},
    {ATTRIBUTE_POST_DEPTH_COVERAGE, IR_ENTRY_POST_DEPTH_COVERAGE},
    {ATTRIBUTE_EARLY_AND_LATE_TESTS, IR_ENTRY_EARLY_AND_LATE_TESTS},
    {ATTRIBUTE_DEPTH_UNCHANGED, IR_ENTRY_DEPTH_UNCHANGED},
    {ATTRIBUTE_STENCIL_UNCHANGED_FRONT, IR_ENTRY_STENCIL_UNCHANGED_FRONT},
    {ATTRIBUTE_STENCIL_GREATER_FRONT, IR_ENTRY_STENCIL_GREATER_FRONT},
    {ATTRIBUTE_STENCIL_LESS_FRONT, IR_ENTRY_STENCIL_LESS_FRONT},
    {ATTRIBUTE_STENCIL_UNCHANGED_BACK, IR_ENTRY_STENCIL_UNCHANGED_BACK},
    {ATTRIBUTE_STENCIL_GREATER_BACK, IR_ENTRY_STENCIL_GREATER_BACK},
    {ATTRIBUTE_STENCIL_LESS_BACK, IR_ENTRY_STENCIL_LESS_BACK},
};

// Attributes that belong to some stages alone.
static const struct {
    AttributeKind attribute;
    uint32_t stages;
    const char *stage_names;
} stage_attributes[] = {
    {ATTRIBUTE_WAVE_SIZE, 1 << STAGE_COMPUTE, "compute"},
    {ATTRIBUTE_NUMTHREADS, 1 << STAGE_COMPUTE | 1 << STAGE_MESH | 1 << STAGE_AMPLIFICATION,
     "compute, mesh or amplification"},
    {ATTRIBUTE_EARLY_DEPTH_STENCIL, 1 << STAGE_PIXEL, "pixel"},
    {ATTRIBUTE_MAX_VERTEX_COUNT, 1 << STAGE_GEOMETRY, "geometry"},
    {ATTRIBUTE_INSTANCE, 1 << STAGE_GEOMETRY, "geometry"},
    {ATTRIBUTE_DOMAIN, 1 << STAGE_HULL | 1 << STAGE_DOMAIN, "hull or domain"},
    {ATTRIBUTE_OUTPUT_CONTROL_POINTS, 1 << STAGE_HULL, "hull"},
    {ATTRIBUTE_MAX_TESS_FACTOR, 1 << STAGE_HULL, "hull"},
    {ATTRIBUTE_PATCH_CONSTANT_FUNCTION, 1 << STAGE_HULL, "hull"},
};

static _Noreturn void refuse_word(Lowering *l, const Attribute *attribute) {
    job_fatal(l->job, attribute->loc, "'%s' is not a value of the attribute '%s'",
              name_of(l, attribute->values[0]), attribute_name(attribute->kind));
}

static int read_word(Lowering *l, const Attribute *attribute, const Word *words) {
    Str text = atom_str(&l->job->atoms, attribute->values[0]);
    for (const Word *word = words; word->text != NULL; word++)
        if (str_equal_ignoring_case(text, str_of(word->text)))
            return word->value;
    refuse_word(l, attribute);
}

static Stage read_stage(Lowering *l, const Attribute *shader) {
    Str text = atom_str(&l->job->atoms, shader->values[0]);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (stage != STAGE_LIBRARY &&
            str_equal_ignoring_case(text, str_of(stage_rows[stage].keyword)))
            return stage;
    if (str_equal(text, STR("node")))
        job_fatal(
            l->job, shader->loc,
            "node shaders belong to work graphs, which are not implemented: Microsoft removed them from shader model 6.10");
    refuse_word(l, shader);
}

Stage declared_stage(Lowering *l, const Function *function) {
    Stage stage = STAGE_COUNT;
    for (const Attribute *shader = find_attribute(function->attributes, ATTRIBUTE_SHADER);
         shader != NULL; shader = find_attribute(shader->next, ATTRIBUTE_SHADER)) {
        Stage named = read_stage(l, shader);
        if (stage != STAGE_COUNT && named != stage)
            job_error(l->job, shader->loc, "'%s' is given two different stages",
                      name_of(l, function->name));
        stage = named;
    }
    return stage;
}

const Attribute *required_attribute(Lowering *l, const Function *function, AttributeKind kind) {
    const Attribute *attribute = find_attribute(function->attributes, kind);
    if (attribute == NULL)
        job_fatal(l->job, function->loc, "the entry point '%s' needs the attribute '%s'",
                  name_of(l, function->name), attribute_name(kind));
    return attribute;
}

static void read_thread_counts(Lowering *l, IrEntryPoint *entry, const Function *function) {
    const Attribute *counts = required_attribute(l, function, ATTRIBUTE_NUMTHREADS);
    for (uint32_t i = 0; i < COUNT_OF(entry->thread_count); i++) {
        IrValue count = attribute_constant(l, counts, i);
        entry->thread_count[i] = (uint32_t)ir_constant(l->module, count)->bits;
        if (ir_constant(l->module, count)->kind == IR_CONSTANT_SPECIALISED)
            entry->thread_count_constants[i] = count;
        else if ((int32_t)entry->thread_count[i] < 1)
            job_error(l->job, function->loc, "the thread counts of '%s' must be positive constants",
                      name_of(l, function->name));
    }
    const Attribute *waves = find_attribute(function->attributes, ATTRIBUTE_WAVE_SIZE);
    if (waves != NULL && find_attribute(waves->next, ATTRIBUTE_WAVE_SIZE) != NULL)
        job_error(l->job, waves->loc, "an entry point takes one 'WaveSize' attribute");
    uint32_t *sizes[] = {&entry->wave_size_min, &entry->wave_size_max, &entry->wave_size_preferred};
    for (uint32_t i = 0; waves != NULL && i < waves->count; i++) {
        uint32_t size = *sizes[i] = waves->values[i];
        if (size < 4 || size > 128 || (size & (size - 1)) != 0)
            job_error(l->job, waves->loc, "a wave's size must be a power of two from 4 to 128");
        else if (i == 1 && l->options->shader_model < 68)
            job_error(l->job, waves->loc, "a range of wave sizes needs shader model 6.8");
        else if (size < entry->wave_size_min || (i == 2 && size > entry->wave_size_max))
            job_error(l->job, waves->loc,
                      "wave sizes are the least, the most, and one between them");
    }
}

static void read_hull_attributes(Lowering *l, IrEntryPoint *entry, const Function *function) {
    required_attribute(l, function, ATTRIBUTE_PATCH_CONSTANT_FUNCTION);
    entry->output_primitive =
        read_word(l, required_attribute(l, function, ATTRIBUTE_OUTPUT_TOPOLOGY), patch_topologies);
    entry->output_vertex_count =
        required_attribute(l, function, ATTRIBUTE_OUTPUT_CONTROL_POINTS)->values[0];
    const Attribute *found = find_attribute(function->attributes, ATTRIBUTE_PARTITIONING);
    if (found != NULL)
        entry->partitioning = read_word(l, found, partitionings);
    if ((found = find_attribute(function->attributes, ATTRIBUTE_MAX_TESS_FACTOR)))
        entry->max_tess_factor = (float)float_from_bits(found->values[0], 32);
}

static void check_suits_stage(Lowering *l, const Attribute *attribute, Stage stage) {
    if (is_node_attribute(attribute->kind))
        job_error(l->job, attribute->loc, "the attribute '%s' is only for a node shader",
                  attribute_name(attribute->kind));
    // dxc holds to most of these only for DXIL, and outside libraries.
    bool is_lax = !l->target->interface.checks_stage_limits || l->options->stage == STAGE_LIBRARY;
    if (is_lax && attribute->kind != ATTRIBUTE_WAVE_SIZE)
        return;
    for (size_t i = 0; i < COUNT_OF(stage_attributes); i++)
        if (attribute->kind == stage_attributes[i].attribute &&
            !(stage_attributes[i].stages >> stage & 1))
            job_error(l->job, attribute->loc, "the attribute '%s' is only for a %s shader",
                      attribute_name(attribute->kind), stage_attributes[i].stage_names);
}

void read_entry_attributes(Lowering *l, IrEntryPoint *entry, const Function *function) {
    const Attribute *attributes = function->attributes, *found;
    Stage stage = entry->stage, declared = declared_stage(l, function);
    if (declared != STAGE_COUNT && declared != stage)
        job_fatal(l->job, find_attribute(attributes, ATTRIBUTE_SHADER)->loc,
                  "this is not the stage of the profile that '%s' is compiled for",
                  name_of(l, function->name));
    for (found = attributes; found != NULL; found = found->next)
        check_suits_stage(l, found, stage);
    if (stage_has(stage, STAGE_HAS_GROUP))
        read_thread_counts(l, entry, function);
    if (stage == STAGE_MESH)
        entry->output_primitive = read_word(
            l, required_attribute(l, function, ATTRIBUTE_OUTPUT_TOPOLOGY), mesh_topologies);
    if (stage == STAGE_HULL)
        read_hull_attributes(l, entry, function);
    if ((stage == STAGE_HULL || stage == STAGE_DOMAIN) &&
        (found = find_attribute(attributes, ATTRIBUTE_DOMAIN)))
        entry->domain = read_word(l, found, domains);
    if (stage == STAGE_GEOMETRY) {
        entry->output_vertex_count =
            required_attribute(l, function, ATTRIBUTE_MAX_VERTEX_COUNT)->values[0];
        entry->instance_count =
            (found = find_attribute(attributes, ATTRIBUTE_INSTANCE)) ? found->values[0] : 1;
    }
    for (size_t i = 0; stage == STAGE_PIXEL && i < COUNT_OF(pixel_flags); i++)
        if (find_attribute(attributes, pixel_flags[i].attribute) != NULL)
            entry->flags |= pixel_flags[i].flag;
    for (found = find_attribute(attributes, ATTRIBUTE_ROOT_SIGNATURE); found != NULL;
         found = find_attribute(found->next, ATTRIBUTE_ROOT_SIGNATURE)) {
        entry->root_signature = found->values[0];
        entry->root_signature_loc = found->loc;
    }

    for (found = find_attribute(attributes, ATTRIBUTE_EXT_EXECUTION_MODE); found != NULL;
         found = find_attribute(found->next, ATTRIBUTE_EXT_EXECUTION_MODE))
        vec_push(l->arena, &entry->execution_modes, (IrOpaque){.number = found->values[0]});
}

// The writer from start to finish: entry points, code, registers, checks, and the container's
// parts.
#include "dxil/write/write.h"

#include "base/number.h"
#include "dxil/container/identity.h"
#include "dxil/val/val.h"
#include "dxil/write/sources.h"
#include "dxil/write/writer.h"

static DxilProgram *new_program(Job *job, const CompileOptions *options) {
    DxilProgram *program = NEW(&job->arena, DxilProgram);
    bool is_unvalidated = options->stage == STAGE_LIBRARY &&
                          (options->shader_model < 63 || options->shader_model == SHADER_MODEL_6_X);
    program->job = job;
    program->module = bc_new_module(job, options->native_16_bit);
    program->stage = options->stage;
    program->model = options->shader_model;
    program->dxil_version = min_u32(options->shader_model - 50, DXIL_NEWEST_VALIDATOR);
    program->validator = options->dxil.has_validator_version
                             ? 10 * options->dxil.validator_major + options->dxil.validator_minor
                         : is_unvalidated ? 0
                                          : DXIL_NEWEST_VALIDATOR;
    program->flags = (options->optimisation == 0 ? DXIL_FLAG(NO_OPTIMISATION) : 0) |
                     (options->dxil.all_resources_bound ? DXIL_FLAG(ALL_BOUND) : 0) |
                     (options->dxil.resources_may_alias ? 0 : DXIL_FLAG(NO_ALIASING));
    return program;
}

static void start(Writer *w) {
    enum { TYPICAL_NODES = 1024, TYPICAL_CONSTANTS = 400, TYPICAL_TYPES = 100 };
    BcModule *module = w->module;
    size_t instruction_count = 0;
    for (uint32_t i = 0; i < w->ir->functions.count; i++)
        instruction_count += w->ir->functions.items[i]->code.count;
    // Room that is never touched costs nothing, and growing would copy.
    vec_reserve(w->arena, &module->values, 2 * instruction_count + TYPICAL_CONSTANTS);
    vec_reserve(w->arena, &module->operands, 6 * instruction_count + 2048);
    vec_reserve(w->arena, &module->nodes, TYPICAL_NODES);
    index_reserve(w->arena, &module->node_index, TYPICAL_NODES / 2 - 1);
    index_reserve(w->arena, &module->constant_index, TYPICAL_CONSTANTS);
    index_reserve(w->arena, &module->type_index, TYPICAL_TYPES);
    for (IrScalar scalar = IR_BOOL; scalar < IR_SCALAR_COUNT; scalar++)
        w->scalar_types[scalar] =
            bc_simple_type(module, ir_scalar_is_float(scalar) ? BC_TYPE_FLOAT : BC_TYPE_INTEGER,
                           ir_scalar_is_minimum(scalar) ? 16 : ir_scalar_bits(scalar));
    w->void_type = bc_simple_type(module, BC_TYPE_VOID, 0);
    w->label_type = bc_simple_type(module, BC_TYPE_LABEL, 0);
    w->byte_type = bc_simple_type(module, BC_TYPE_INTEGER, 8);
    w->functions = NEW_ARRAY(w->arena, BcValue, w->ir->functions.count);
    w->globals = NEW_ARRAY(w->arena, GlobalFacts, w->ir->globals.count);
    for (uint32_t i = 0; i < w->ir->globals.count; i++)
        w->globals[i].signature = DXIL_SIGNATURE_COUNT;
}

static void describe_primitives(const IrEntryPoint *entry, DxilEntry *result) {
    static const struct {
        uint8_t input, stream, tessellated, mesh;
    } primitives[] = {
        [IR_PRIMITIVE_POINT] = {DXIL_INPUT_POINT, DXIL_STREAM_POINTS, DXIL_TESSELLATE_POINT, 0},
        [IR_PRIMITIVE_LINE] = {DXIL_INPUT_LINE, DXIL_STREAM_LINE_STRIP, DXIL_TESSELLATE_LINE,
                               DXIL_MESH_LINES},
        [IR_PRIMITIVE_TRIANGLE] = {DXIL_INPUT_TRIANGLE, DXIL_STREAM_TRIANGLE_STRIP, 0,
                                   DXIL_MESH_TRIANGLES},
        [IR_PRIMITIVE_LINE_ADJACENCY] = {.input = DXIL_INPUT_LINE_ADJACENCY},
        [IR_PRIMITIVE_TRIANGLE_ADJACENCY] = {.input = DXIL_INPUT_TRIANGLE_ADJACENCY},
        [IR_PRIMITIVE_TRIANGLE_CW] = {.tessellated = DXIL_TESSELLATE_CW},
        [IR_PRIMITIVE_TRIANGLE_CCW] = {.tessellated = DXIL_TESSELLATE_CCW},
        [IR_PRIMITIVE_PATCH] = {.input = DXIL_INPUT_TRIANGLE_ADJACENCY}, // plus its size
    };
    result->input_primitive =
        primitives[entry->input_primitive].input +
        (entry->input_primitive == IR_PRIMITIVE_PATCH ? entry->input_vertex_count : 0);
    result->output_primitive =
        entry->stage == STAGE_GEOMETRY ? primitives[entry->output_primitive].stream
        : entry->stage == STAGE_MESH   ? primitives[entry->output_primitive].mesh
                                       : primitives[entry->output_primitive].tessellated;
}

static DxilEntry describe_entry(Writer *w, const IrEntryPoint *entry) {
    BcValue function = w->functions[entry->function->id];
    DxilEntry result = {
        .name = bc_symbol(w->module, function)->name,
        .loc = entry->loc,
        .stage = entry->stage,
        .function = function,
        .patch_function = entry->patch_function ? w->functions[entry->patch_function->id] : 0,
        .has_early_depth =
            entry->stage == STAGE_PIXEL && entry->flags & IR_ENTRY_EARLY_DEPTH_STENCIL,
        .wave_sizes = {entry->wave_size_min},
        .input_vertices = max_u32(entry->input_vertex_count, entry->stage == STAGE_HULL),
        .output_vertices = entry->output_vertex_count,
        .output_primitives = entry->output_primitive_count,
        .stream_mask = entry->stream_mask,
        .instance_count = max_u32(entry->instance_count, 1),
        .domain = entry->domain,
        .partitioning = entry->partitioning,
        .max_tess_factor =
            (uint32_t)float_to_bits(entry->max_tess_factor != 0 ? entry->max_tess_factor : 64, 32),
        .root_signature_loc = entry->root_signature_loc ? entry->root_signature_loc : entry->loc,
    };
    if (stage_has(entry->stage, STAGE_HAS_GROUP))
        memcpy(result.threads, entry->thread_count, sizeof result.threads);
    if (entry->wave_size_max > entry->wave_size_min) {
        result.wave_sizes[1] = entry->wave_size_max;
        result.wave_sizes[2] = entry->wave_size_preferred;
    }
    describe_primitives(entry, &result);
    dxil_build_signatures(w, entry, &result);
    if (entry->root_signature_loc)
        result.root_signature = dxil_compile_root_signature(
            w->job, atom_str(&w->job->atoms, entry->root_signature), entry->root_signature_loc,
            w->options->dxil.root_signature_1_0 ? DXIL_ROOT_1_0 : DXIL_ROOT_1_1, DXIL_ROOT_GLOBAL);
    return result;
}

static void write_code(Writer *w) {
    DxilProgram *program = w->program;
    dxil_declare_functions(w);
    dxil_bind_resources(w);
    vec_reserve(w->arena, &program->entries, w->ir->entry_points.count);
    for (uint32_t i = 0; i < w->ir->entry_points.count; i++) {
        const IrEntryPoint *entry = w->ir->entry_points.items[i];
        DxilEntry *result = &program->entries.items[program->entries.count++];
        *result = describe_entry(w, entry);
        dxil_write_function(w, entry->function, entry, result);
        if (entry->patch_function && bc_symbol(w->module, result->patch_function)->code.count == 0)
            dxil_write_function(w, entry->patch_function, entry, result);
    }
    for (uint32_t i = 0; i < w->ir->functions.count; i++) {
        const IrFunction *function = w->ir->functions.items[i];
        if (function->code.count > 0 && bc_symbol(w->module, w->functions[i])->code.count == 0)
            dxil_write_function(w, function, NULL, NULL);
    }
}

static void describe_library(Writer *w) {
    for (uint32_t i = 0; i < w->ir->payloads.count; i++) {
        const IrPayload *payload = &w->ir->payloads.items[i];
        DxilPayload result = {dxil_native_type(w, payload->type, true), payload->accesses};
        vec_push(w->arena, &w->program->payloads, result);
    }
    for (uint32_t i = 0; i < w->ir->subobjects.count; i++) {
        const IrSubobject *subobject = &w->ir->subobjects.items[i];
        DxilSubobject result = {.kind = (DxilSubobjectKind)subobject->kind,
                                .name = subobject->name,
                                .numbers = {subobject->numbers[0], subobject->numbers[1]},
                                .names = subobject->names};
        if (result.kind == DXIL_GLOBAL_ROOT_SIGNATURE || result.kind == DXIL_LOCAL_ROOT_SIGNATURE)
            result.root_signature = dxil_compile_root_signature(
                w->job, atom_str(&w->job->atoms, vec_pop(&result.names)), subobject->loc,
                DXIL_ROOT_1_1,
                result.kind == DXIL_LOCAL_ROOT_SIGNATURE ? DXIL_ROOT_LOCAL : DXIL_ROOT_GLOBAL);
        vec_push(w->arena, &w->program->subobjects, result);
    }
}

// Reflection's module has the metadata and the types, and no code.
static Str reflection_part(Writer *w) {
    BcModule *module = w->module;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        module->symbols.items[i]->code.count = 0;
    dxil_annotate_types(w);
    return dxil_program_part(w->program);
}

// The same module again, with debug information that is then taken out.
static DxilDebugParts debug_parts(Writer *w) {
    BcModule *module = w->module;
    uint32_t node_count = module->nodes.count, named_count = module->named_nodes.count;
    dxil_annotate_debug_module(w);
    dxil_add_debug_info(w);
    DxilDebugParts parts = dxil_debug_parts(w->program, w->options);
    dxil_remove_debug_calls(w);
    module->nodes.count = node_count;
    module->named_nodes.count = named_count;
    module->node_index = (Index){0};
    memset(w->small_nodes, 0, sizeof w->small_nodes);
    return parts;
}

// Adds to a finished container's parts what the -Qstrip flags left out.
static Str restore_parts(Writer *w, DxilParts *parts, Str root_signature) {
    if (w->options->dxil.strip_root_signature && root_signature.length > 0)
        dxil_add_part(w->arena, parts, "RTS0", root_signature);
    if (w->options->dxil.strip_reflection) {
        w->module->named_nodes.count = 0;
        dxil_write_metadata(w, true);
        dxil_add_part(w->arena, parts, "STAT",
                      dxil_validator_from(w->program, 15) ? reflection_part(w)
                                                          : dxil_program_part(w->program));
    }
    return dxil_join_parts(w->arena, parts, false);
}

static DxilShader assemble(Writer *w, Str root_signature, bool wants_unstripped) {
    const DxilOptions *options = &w->options->dxil;
    DxilProgram *program = w->program;
    DxilParts parts = {0};
    dxil_write_metadata(w, !options->strip_reflection || program->stage == STAGE_LIBRARY);
    dxil_describe(program, &parts);
    if (root_signature.length > 0 && !options->strip_root_signature)
        dxil_add_part(w->arena, &parts, "RTS0", root_signature);
    Str code = dxil_program_part(program);
    DxilDebugParts debug = w->options->debug_info ? debug_parts(w) : (DxilDebugParts){0};
    DxilShader shader = {.debug_module = debug.for_pdb,
                         .hash = dxil_hash_part(w->job,
                                                options->hashes_sources ? debug.with_sources : code,
                                                options->hashes_sources)};
    if (options->embed_debug)
        dxil_add_part(w->arena, &parts, "ILDB", debug.with_sources);
    if (!options->strip_reflection && dxil_validator_from(program, 15))
        dxil_add_part(w->arena, &parts, "STAT", reflection_part(w));
    if (options->names_pdb && dxil_validator_from(program, 11)) {
        const char *name =
            options->pdb_name ? options->pdb_name : dxil_pdb_name_of_hash(w->arena, shader.hash);
        dxil_add_part(w->arena, &parts, "ILDN", dxil_name_part(w->arena, name));
    }
    if (dxil_validator_from(program, 15))
        dxil_add_part(w->arena, &parts, "HASH", shader.hash);
    dxil_add_part(w->arena, &parts, "DXIL", code);
    shader.container =
        dxil_join_parts(w->arena, &parts, !w->options->skip_validation && program->validator != 0);
    if (wants_unstripped && (options->strip_reflection || options->strip_root_signature))
        shader.unstripped = restore_parts(w, &parts, root_signature);
    return shader;
}

DxilShader dxil_write(IrModule *module, Str root_signature, bool wants_unstripped) {
    Job *job = module->job;
    DxilProgram *program = new_program(job, module->options);
    Writer writer = {.job = job,
                     .arena = &job->arena,
                     .ir = module,
                     .options = module->options,
                     .module = program->module,
                     .program = program};
    Writer *w = &writer;
    start(w);
    write_code(w);
    if (program->stage == STAGE_LIBRARY) {
        describe_library(w);
        root_signature = STR("");
    } else if (root_signature.length == 0) {
        root_signature = program->entries.items[0].root_signature;
    }
    if (job->error_count > 0)
        return (DxilShader){.container = STR("")};
    program->flags = dxil_find_usage(program);
    dxil_trace_signatures(w);
    if (!module->options->skip_validation && program->validator != 0)
        dxil_check_program(program, root_signature);
    return job->error_count == 0 ? assemble(w, root_signature, wants_unstripped)
                                 : (DxilShader){.container = STR("")};
}

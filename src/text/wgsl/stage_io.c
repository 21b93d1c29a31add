// An entry point's attributes, parameters and result. Stage variables become one parameter or
// member for each location or built-in, and are converted where WGSL's type differs.
#include "ir/attributes.h"
#include "text/wgsl/globals.h"

// The sides of the stages, at which a variable can be.
enum {
    VERTEX_IN = 1 << 0,
    VERTEX_OUT = 1 << 1,
    FRAGMENT_IN = 1 << 2,
    FRAGMENT_OUT = 1 << 3,
    COMPUTE_IN = 1 << 4,
};

enum { MAX_CLIP_DISTANCES = 8 };

static const struct BuiltIn {
    char name[24];
    uint8_t scalar, lanes, sides;
} built_ins[IR_SV_COUNT] = {
    [IR_SV_POSITION] = {"position", IR_F32, 4, VERTEX_OUT | FRAGMENT_IN},
    [IR_SV_CLIP_DISTANCE] = {"clip_distances", IR_F32, 1, VERTEX_OUT},
    [IR_SV_VERTEX_ID] = {"vertex_index", IR_U32, 1, VERTEX_IN},
    [IR_SV_INSTANCE_ID] = {"instance_index", IR_U32, 1, VERTEX_IN},
    [IR_SV_PRIMITIVE_ID] = {"primitive_index", IR_U32, 1, FRAGMENT_IN},
    [IR_SV_DEPTH] = {"frag_depth", IR_F32, 1, FRAGMENT_OUT},
    [IR_SV_DEPTH_GREATER_EQUAL] = {"frag_depth", IR_F32, 1, FRAGMENT_OUT},
    [IR_SV_DEPTH_LESS_EQUAL] = {"frag_depth", IR_F32, 1, FRAGMENT_OUT},
    [IR_SV_FRONT_FACING] = {"front_facing", IR_BOOL, 1, FRAGMENT_IN},
    [IR_SV_SAMPLE_INDEX] = {"sample_index", IR_U32, 1, FRAGMENT_IN},
    [IR_SV_COVERAGE] = {"sample_mask", IR_U32, 1, FRAGMENT_IN | FRAGMENT_OUT},
    [IR_SV_DISPATCH_THREAD_ID] = {"global_invocation_id", IR_U32, 3, COMPUTE_IN},
    [IR_SV_GROUP_ID] = {"workgroup_id", IR_U32, 3, COMPUTE_IN},
    [IR_SV_GROUP_THREAD_ID] = {"local_invocation_id", IR_U32, 3, COMPUTE_IN},
    [IR_SV_GROUP_INDEX] = {"local_invocation_index", IR_U32, 1, COMPUTE_IN},
    [IR_SV_GROUP_COUNT] = {"num_workgroups", IR_U32, 3, COMPUTE_IN},
    [IR_SV_LANE_INDEX] = {"subgroup_invocation_id", IR_U32, 1, COMPUTE_IN | FRAGMENT_IN},
    [IR_SV_LANE_COUNT] = {"subgroup_size", IR_U32, 1, COMPUTE_IN | FRAGMENT_IN},
    [IR_SV_WAVE_INDEX] = {"subgroup_id", IR_U32, 1, COMPUTE_IN},
    [IR_SV_WAVE_COUNT] = {"num_subgroups", IR_U32, 1, COMPUTE_IN},
};

typedef struct Signature {
    Printer *printer;
    Stage stage;
    Text parameters, prologue, members, results;
    Map seen, member_names, locations;
    const char *built_in_names[IR_SV_COUNT]; // of the parameters
    bool is_output[IR_SV_COUNT];
    uint32_t parameter_count;
    bool has_dual_source;
    // The variable being added:
    const IrGlobal *global;
    uint32_t side, location;
} Signature;

// `reference` is the variable or a part of it, of type `own`; WGSL wants `type`.
static void add_leaf(Signature *signature, const char *attributes, const char *reference,
                     const char *own, const char *type) {
    Printer *printer = signature->printer;
    const IrGlobal *global = signature->global;
    Global *info = wgsl_global(printer, global);
    bool converts = strcmp(own, type) != 0;
    if (global->space == IR_SPACE_OUTPUT) {
        print_append(printer, &signature->members, "  %s %s: %s,\n", attributes,
                     print_name_in(printer, &signature->member_names, info->name), type);
        if (!info->uses)
            reference = print_format(printer, "%s()", type);
        else if (converts)
            reference = print_format(printer, "%s(%s)", type, reference);
        print_list(printer, &signature->results, reference);
        return;
    }
    // WGSL knows that a parameter such as workgroup_id is uniform, but not that a global is.
    bool is_direct = reference == info->name && !converts && !(info->uses & USE_IN_CALLEE);
    const char **shared = &signature->built_in_names[global->io.system_value];
    const char *name = global->io.system_value ? *shared : NULL;
    if (!name) {
        name = *shared = is_direct
                             ? info->name
                             : print_name(printer, 0, print_format(printer, "%s_in", info->name));
        if (++signature->parameter_count > WGSL_MAX_PARAMETERS)
            print_refuse(printer, "an entry point with more than 255 inputs");
        print_append(printer, &signature->parameters, "\n  %s %s: %s,", attributes, name, type);
    }
    if (name == info->name || !info->uses)
        return;
    const char *declares = reference == info->name && !(info->uses & USE_IN_CALLEE) ? "let " : "";
    print_append(printer, &signature->prologue, "  %s%s = %s;\n", declares, reference,
                 converts ? print_format(printer, "%s(%s)", own, name) : name);
}

static const char *interpolation(const Signature *signature, const IrType *type) {
    uint32_t bits = signature->global->io.interpolation;
    if (!(signature->side & (VERTEX_OUT | FRAGMENT_IN)))
        return "";
    if (bits & IR_INTERPOLATE_PER_VERTEX)
        print_refuse(signature->printer, "reading an input at one vertex");
    // Compatibility mode has only `either`. But two stages must agree, and one that comes from
    // SPIR-V may be paired with one that Tint has translated.
    if ((bits & IR_INTERPOLATE_FLAT) || !ir_scalar_is_float(type->scalar))
        return wgsl_is_from_spirv(signature->printer) ? " @interpolate(flat)"
                                                      : " @interpolate(flat, either)";
    if (!bits)
        return "";
    const char *sampling = bits & IR_INTERPOLATE_CENTROID ? ", centroid" : "";
    return print_format(signature->printer, " @interpolate(%s%s)",
                        bits & IR_INTERPOLATE_NO_PERSPECTIVE ? "linear" : "perspective",
                        bits & IR_INTERPOLATE_SAMPLE ? ", sample" : sampling);
}

static void add_locations(Signature *signature, const char *reference, const IrType *type) {
    Printer *printer = signature->printer;
    const IrStageIo *io = &signature->global->io;
    if (!ir_is_lanes(type)) {
        job_descend(printer->job, printer->loc);
        for (uint32_t i = 0; i < type->count; i++)
            add_locations(signature, print_part(printer, reference, type, i),
                          ir_part_type(type, i));
        job_ascend(printer->job);
        return;
    }
    uint32_t location = signature->location++, source = io->blend_index == 1;
    uint64_t key = (uint64_t)location << 8 | signature->side << 1 | source;
    if ((io->component != 0 && io->component != IR_UNASSIGNED) ||
        map_get(&signature->locations, key))
        print_refuse(printer, "stage variables that share a location");
    if (location > UINT16_MAX)
        print_refuse(printer, "a stage variable with no location, or one above 65535");
    map_put(printer->arena, &signature->locations, key, 1);
    const char *blend = "";
    if (signature->has_dual_source && signature->side == FRAGMENT_OUT) {
        if (location != 0)
            print_refuse(printer, "dual-source blending beside other colour outputs");
        blend = print_format(printer, " @blend_src(%u)", source);
    }
    wgsl_check_scalar(printer, type->scalar);
    add_leaf(
        signature,
        print_format(printer, "@location(%u)%s%s", location, blend, interpolation(signature, type)),
        reference, wgsl_type(printer, type),
        wgsl_lanes_type(printer, type->scalar == IR_BOOL ? IR_U32 : type->scalar, type->count));
}

static void add_built_in(Signature *signature) {
    Printer *printer = signature->printer;
    const IrGlobal *global = signature->global;
    const Global *info = wgsl_global(printer, global);
    IrSystemValue value = global->io.system_value;
    const struct BuiltIn *row = &built_ins[value];
    const IrType *type = global->type;
    if (value == IR_SV_POINT_SIZE ||
        (!info->uses && (!(row->sides & signature->side) || value == IR_SV_CLIP_DISTANCE)))
        return;
    Str name = ir_enumeration_word(IR_SPELL_SYSTEM_VALUE, value);
    if (!(row->sides & signature->side))
        print_refuse(printer, "the built-in '%.*s' (%s) in this stage", STR_ARG(name), info->name);
    if (value == IR_SV_PRIMITIVE_ID)
        wgsl_require(printer, FEATURE_PRIMITIVE_INDEX);
    if (value == IR_SV_WAVE_INDEX || value == IR_SV_WAVE_COUNT)
        wgsl_require(printer, FEATURE_SUBGROUP_ID);
    if (strstr(row->name, "subgroup"))
        wgsl_require(printer, FEATURE_SUBGROUPS);
    if (global->space == IR_SPACE_OUTPUT && signature->is_output[value])
        print_refuse(printer, "two outputs that are the built-in '%s'", row->name);
    signature->is_output[value] |= global->space == IR_SPACE_OUTPUT;
    bool is_invariant = value == IR_SV_POSITION && (global->flags & IR_GLOBAL_INVARIANT);
    const char *attributes =
        print_format(printer, "@builtin(%s)%s", row->name, is_invariant ? " @invariant" : "");
    const char *reference = info->name, *wanted = wgsl_lanes_type(printer, row->scalar, row->lanes);
    if (value == IR_SV_CLIP_DISTANCE) {
        if (type->count > MAX_CLIP_DISTANCES)
            print_refuse(printer, "more than 8 clip distances");
        wgsl_require(printer, FEATURE_CLIP_DISTANCES);
        wanted = wgsl_type(printer, type);
    } else if (type->kind == IR_TYPE_ARRAY) {
        if (type->count != 1)
            job_fatal(
                printer->job, printer->loc,
                "a sample mask has at most 32 bits in WGSL, but this one is an array of %u words",
                type->count);
        reference = print_part(printer, reference, type, 0);
        type = type->element;
    }
    if (value != IR_SV_CLIP_DISTANCE && (!ir_is_lanes(type) || type->count != row->lanes))
        print_refuse(printer, "the built-in '%s' with this type", row->name);
    add_leaf(signature, attributes, reference, wgsl_type(printer, type), wanted);
}

static void add_global(Signature *signature, const IrGlobal *global) {
    Printer *printer = signature->printer;
    Global *info = wgsl_global(printer, global);
    bool is_input = global->space == IR_SPACE_INPUT;
    if (map_get(&signature->seen, global->value))
        return;
    map_put(printer->arena, &signature->seen, global->value, 1);
    printer->loc = global->loc;
    if (info->uses && global->initialiser &&
        !wgsl_constant(printer, global->initialiser).is_constant)
        print_append(printer, &signature->prologue, "  %s = %s;\n", info->name,
                     wgsl_constant(printer, global->initialiser).text);
    if (!is_input && global->space != IR_SPACE_OUTPUT)
        return;
    if (global->decorations.count > 0)
        print_refuse(printer, "inline SPIR-V decorations");
    if (!info->name)
        info->name = print_name(printer, global->name, "unused");
    signature->global = global;
    signature->location = global->io.location;
    if (signature->stage == STAGE_COMPUTE)
        signature->side = COMPUTE_IN;
    else if (signature->stage == STAGE_VERTEX)
        signature->side = is_input ? VERTEX_IN : VERTEX_OUT;
    else
        signature->side = is_input ? FRAGMENT_IN : FRAGMENT_OUT;
    if (is_input && info->uses && !(info->uses & USE_IN_CALLEE) && !ir_is_lanes(global->type))
        print_append(printer, &signature->prologue, "  var %s: %s;\n", info->name,
                     wgsl_type(printer, global->type));
    if (global->io.system_value == IR_SV_NONE || global->io.system_value == IR_SV_TARGET)
        add_locations(signature, info->name, global->type);
    else
        add_built_in(signature);
}

static const char *stage_attributes(Printer *printer, const IrEntryPoint *entry) {
    if (entry->stage != STAGE_COMPUTE)
        return entry->stage == STAGE_VERTEX ? "@vertex" : "@fragment";
    Text sizes = {.arena = printer->arena};
    for (uint32_t i = 0; i < 3; i++) {
        IrValue constant = entry->thread_count_constants[i];
        const char *size = constant ? wgsl_constant(printer, constant).text
                                    : print_format(printer, "%u", entry->thread_count[i]);
        if (constant && ir_scalar_is_signed(print_type_of(printer, constant)->scalar))
            size = print_format(printer, "u32(%s)", size);
        print_list(printer, &sizes, size);
    }
    return print_format(printer, "@compute @workgroup_size(%s)", text_finish(&sizes).data);
}

void wgsl_open_entry_point(Printer *printer, uint32_t index) {
    const IrEntryPoint *entry = printer->module->entry_points.items[index];
    const Text empty = {.arena = printer->arena};
    Signature signature = {.printer = printer,
                           .stage = entry->stage,
                           .parameters = empty,
                           .prologue = empty,
                           .members = empty,
                           .results = empty};
    for (uint32_t i = 0; i < entry->interface.count; i++)
        signature.has_dual_source |= entry->interface.items[i]->io.blend_index == 1;
    if (signature.has_dual_source)
        wgsl_require(printer, FEATURE_DUAL_SOURCE);
    for (uint32_t i = 0; i < entry->interface.count; i++)
        add_global(&signature, entry->interface.items[i]);
    const Words *reached = &wgsl_of(printer)->entry_globals[index];
    for (uint32_t i = 0; i < reached->count; i++)
        add_global(&signature, printer->module->globals.items[reached->items[i]]);
    if (entry->stage == STAGE_VERTEX && !signature.is_output[IR_SV_POSITION]) {
        print_append(printer, &signature.members, "  @builtin(position) %s: vec4f,\n",
                     print_name_in(printer, &signature.member_names, "position"));
        print_list(printer, &signature.results, "vec4f()");
    }

    const char *name = wgsl_of(printer)->interface->entry_points.items[index], *result = "";
    wgsl_of(printer)->entry_result = NULL;
    if (signature.members.length > 0) {
        const char *type = print_name(printer, 0, print_format(printer, "%s_output", name));
        wgsl_declare_struct(printer, type, &signature.members);
        wgsl_of(printer)->entry_result =
            print_format(printer, "%s(%s)", type, text_finish(&signature.results).data);
        result = print_format(printer, " -> %s", type);
    }
    print_line(printer, "\n%s\nfn %s(%s%s)%s {", stage_attributes(printer, entry), name,
               text_finish(&signature.parameters).data, signature.parameters.length > 0 ? "\n" : "",
               result);
    text_append(&printer->code, text_finish(&signature.prologue));
}

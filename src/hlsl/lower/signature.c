// Flattens parameters and results into leaves, each of which is one numeric value or an array of
// them, and makes a stage variable for each leaf.
#include "hlsl/lower/signature.h"
#include "hlsl/lower/inline_spirv.h"

#include "interface/vulkan.h"

enum { MAX_LEAVES = 1024, MAX_TARGETS = 8 };

// A semantic on a struct is shared out among its fields, with rising indices.
typedef struct WrittenSemantic {
    Str name;
    Atom written; // 0 once the index has moved on
    uint32_t index;
    SourceLoc loc;
} WrittenSemantic;

// What a leaf takes from the declarations around it.
typedef struct Inherited {
    Port port;
    uint32_t modifiers;
    bool has_own_interpolation; // among them, from the innermost declaration
    WrittenSemantic *semantic;
    const Attribute *location;
} Inherited;

static WrittenSemantic read_semantic(const Lowering *l, const Attribute *attribute) {
    WrittenSemantic semantic = {atom_str(&l->job->atoms, attribute->values[0]),
                                attribute->values[0], 0, attribute->loc};
    semantic.index = str_take_final_number(&semantic.name);
    return semantic;
}

IrGlobal *new_stage_global(Lowering *l, Interface *interface, bool is_output, const Type *type,
                           Atom name, SourceLoc loc) {
    IrGlobal *global = ir_new_global(l->module, is_output ? IR_SPACE_OUTPUT : IR_SPACE_INPUT,
                                     value_type(l, type), name, loc);
    if (l->options->vulkan.preserve_interface)
        global->flags |= IR_GLOBAL_KEEP;
    vec_push(l->arena, &interface->entry->interface, global);
    return global;
}

static uint32_t interpolation_of(Lowering *l, const Signature *leaf, uint32_t modifiers,
                                 SourceLoc loc) {
    uint32_t bits = (modifiers & MODIFIER_NOINTERPOLATION ? IR_INTERPOLATE_FLAT : 0) |
                    (modifiers & MODIFIER_NOPERSPECTIVE ? IR_INTERPOLATE_NO_PERSPECTIVE : 0) |
                    (modifiers & MODIFIER_SAMPLE     ? IR_INTERPOLATE_SAMPLE
                     : modifiers & MODIFIER_CENTROID ? IR_INTERPOLATE_CENTROID
                                                     : 0);
    // dxc does not interpolate a normalised value unless it is told to.
    bool is_flat =
        modifiers & (MODIFIER_UNORM | MODIFIER_SNORM) && !(modifiers & MODIFIER_INTERPOLATION);
    if (!l->target->interface.has_locations)
        return is_flat ? IR_INTERPOLATE_FLAT : bits;
    if (!(leaf->point & (PIXEL_IN | VERTEX_OUT | MESH_VERTEX_OUT)))
        return 0;
    Scalar scalar = type_innermost(leaf->stored)->scalar;
    bool is_interpolated = modifiers & MODIFIER_INTERPOLATION & ~MODIFIER_NOINTERPOLATION;
    if (scalar_is_float(scalar) && (scalar != SCALAR_DOUBLE || leaf->point != PIXEL_IN))
        return bits;
    if (is_interpolated && leaf->point == PIXEL_IN && !scalar_is_float(scalar))
        job_error(l->job, loc,
                  "an integer cannot be interpolated; only 'nointerpolation' applies to it");
    // Vulkan does not ask it of the sample mask, and dxc leaves it off one that is `inout`.
    if (leaf->point == PIXEL_IN)
        return leaf->is_piecewise && leaf->is_parameter && (modifiers & MODIFIER_OUT)
                   ? bits
                   : IR_INTERPOLATE_FLAT;
    // On an output it changes nothing. dxc states it for all but a vertex shader's parameters.
    bool is_stated = (leaf->point == MESH_VERTEX_OUT || !leaf->is_parameter) && !is_interpolated &&
                     leaf->type->kind != TYPE_ARRAY;
    return is_stated ? IR_INTERPOLATE_FLAT : bits;
}

static IrRate rate_of(Port port, IrSystemValue value) {
    if (port.vertex_count != 0)
        return port.point == MESH_PRIMITIVE_OUT ? IR_RATE_PRIMITIVE : IR_RATE_VERTEX;
    bool is_patch_data = value != IR_SV_PRIMITIVE_ID && value != IR_SV_DOMAIN_LOCATION;
    return (port.point & (PATCH_OUT | DOMAIN_IN)) && is_patch_data ? IR_RATE_PATCH
                                                                   : IR_RATE_INVOCATION;
}

// An earlier leaf of the same direction that has the same semantic, or is the same built-in.
static const Signature *find_twin(const Lowering *l, const Interface *interface,
                                  const Signature *leaf) {
    const IrStageIo *io = &leaf->io;
    for (uint32_t i = 0; i < interface->leaves.count; i++) {
        const Signature *other = interface->leaves.items[i];
        if (!(other->point & OUTPUT_POINTS) != !(leaf->point & OUTPUT_POINTS) ||
            other->is_arrayed != leaf->is_arrayed || other->io.system_value != io->system_value ||
            (other->io.stream != io->stream && !l->target->interface.has_locations))
            continue;
        bool is_one_builtin = l->target->interface.has_builtins && io->system_value != IR_SV_NONE &&
                              io->system_value != IR_SV_TARGET &&
                              io->system_value != IR_SV_BARYCENTRICS &&
                              !is_distance(io->system_value);
        if (is_one_builtin || (other->io.semantic_index == io->semantic_index &&
                               str_equal_ignoring_case(atom_str(&l->job->atoms, other->io.semantic),
                                                       atom_str(&l->job->atoms, io->semantic))))
            return other;
    }
    return NULL;
}

void make_leaf_global(Lowering *l, Interface *interface, Signature *leaf, uint32_t vertex_count) {
    bool is_output = leaf->point & OUTPUT_POINTS;
    const Type *type =
        leaf->is_arrayed ? type_array(l->types, leaf->stored, vertex_count) : leaf->stored;
    Atom name =
        make_name(l, "%s.var.%s", is_output ? "out" : "in", name_of(l, leaf->io.full_semantic));
    leaf->global = new_stage_global(l, interface, is_output, type, name, leaf->loc);
    leaf->global->io = leaf->io;
    leaf->global->decorations = lower_decorations(l, leaf->attributes);
    const Type *element = type_innermost(leaf->type);
    if (element->kind == TYPE_MATRIX)
        leaf->global->io.matrix =
            (IrMatrixShape){element->rows, element->columns, is_row_major(l, element)};
}

static _Noreturn void refuse_leaf(const Lowering *l, SourceLoc loc) {
    job_fatal(l->job, loc, "this passes the limit of %d stage inputs and outputs", MAX_LEAVES);
}

static void connect_leaf(Lowering *l, Interface *interface, Signature *leaf, Port port) {
    IrSystemValue value = leaf->io.system_value;
    const Signature *twin = find_twin(l, interface, leaf);
    // Direct3D keeps these in no signature, so nothing stops a shader from asking twice.
    bool is_repeatable =
        port.point == HULL_IN || (port.point & (COMPUTE_IN | MESH_IN | GEOMETRY_IN));
    bool may_share =
        twin != NULL &&
        (is_repeatable || twin->io.stream != port.stream ||
         (l->target->interface.has_builtins && value != IR_SV_NONE && value != IR_SV_TARGET &&
          (leaf->is_piecewise || twin->io.semantic != leaf->io.semantic)));
    if (twin != NULL && !may_share)
        job_error(l->job, leaf->loc, "the semantic '%s' is used twice",
                  name_of(l, leaf->io.full_semantic));
    if (interface->leaves.count == MAX_LEAVES)
        refuse_leaf(l, leaf->loc);
    vec_push(l->arena, &interface->leaves, leaf);
    leaf->vertex_count = port.vertex_count;
    if ((l->target->interface.has_builtins && is_distance(value)) || value == IR_SV_HELPER_LANE)
        return;
    bool is_in_own_stream =
        l->target->interface.has_locations && value == IR_SV_NONE && port.point == GEOMETRY_OUT;
    if (may_share && !is_in_own_stream && type_same(twin->stored, leaf->stored))
        leaf->global = twin->global;
    else
        make_leaf_global(l, interface, leaf, port.vertex_count);
}

// With -Gec, Direct3D 9's names for system values still mean them.
static Str modern_name(const Lowering *l, Str name, Point point) {
    static const struct {
        Point point;
        const char *old_name, *name;
    } names[] = {{PIXEL_OUT, "COLOR", "SV_Target"},
                 {PIXEL_OUT, "DEPTH", "SV_Depth"},
                 {PIXEL_IN, "VPOS", "SV_Position"},
                 {VERTEX_OUT, "POSITION", "SV_Position"}};
    for (size_t i = 0; l->options->backward_compatible &&
                       l->target->interface.has_direct3d9_forms && i < COUNT_OF(names);
         i++)
        if (point == names[i].point && str_equal_ignoring_case(name, str_of(names[i].old_name)))
            return str_of(names[i].name);
    return name;
}

// Vulkan gives a matrix no component, so one that may share its locations is passed as its rows.
static const Type *passed_type(Lowering *l, const Signature *leaf) {
    const Type *type = stored_type(l, leaf->type), *matrix = type_innermost(type);
    // dxc gives Vulkan an enum as an int, and an attribute's format must have the same sign.
    if (l->target->interface.has_locations && type->kind == TYPE_ENUM &&
        type->scalar == SCALAR_UINT)
        return type_scalar(l->types, SCALAR_INT);
    if (!l->target->interface.has_locations || !l->options->pack_optimised ||
        !is_true_matrix(matrix) ||
        (leaf->point & (VERTEX_IN | MESH_VERTEX_OUT | MESH_PRIMITIVE_OUT)))
        return type;
    return type_array(l->types, type_vector(l->types, matrix->scalar, matrix->columns),
                      (uint32_t)type_component_count(type) / matrix->columns);
}

static uint32_t row_count(const Lowering *l, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->count * row_count(l, type->element);
    return type->kind != TYPE_MATRIX ? 1 : is_row_major(l, type) ? type->rows : type->columns;
}

// How many of its semantic's indices a leaf takes, as dxc counts them.
static uint32_t index_count(Lowering *l, const Signature *leaf) {
    if (!l->target->interface.has_locations)
        return row_count(l, leaf->type);
    return leaf->io.system_value == IR_SV_NONE ? 1
                                               : vulkan_location_count(value_type(l, leaf->type));
}

static uint32_t leaf_flags(const Lowering *l, const Signature *leaf, const Inherited *inherited) {
    uint32_t modifiers = inherited->modifiers;
    if (!l->target->interface.has_locations)
        return (modifiers & MODIFIER_UNORM ? IR_GLOBAL_UNORM : 0) |
               (modifiers & MODIFIER_SNORM ? IR_GLOBAL_SNORM : 0);
    if (leaf->point == PIXEL_IN && (modifiers & MODIFIER_NOINTERPOLATION))
        return IR_GLOBAL_NOINTERPOLATION |
               (inherited->has_own_interpolation ? 0 : IR_GLOBAL_INHERITS_INTERPOLATION);
    return 0;
}

static void make_leaf(Lowering *l, Interface *interface, Signature *leaf, Inherited inherited) {
    const Type *type = leaf->type;
    WrittenSemantic none = {STR(""), 0, 0, leaf->loc},
                    *semantic = inherited.semantic ? inherited.semantic : &none;
    const Attribute *builtin = find_attribute(leaf->attributes, ATTRIBUTE_BUILTIN);
    Meaning meaning = {.is_allowed = true};
    if (!type_is_numeric(type_innermost(type)))
        job_fatal(l->job, leaf->loc, "a stage's input or output cannot be a '%s'",
                  type_name(l->types, type));
    if (builtin != NULL)
        meaning = builtin_meaning(l, builtin, leaf->point, type);
    else if (semantic == &none)
        job_error(l->job, leaf->loc, "every input and output of an entry point needs a semantic");
    else
        meaning = semantic_meaning(l, modern_name(l, semantic->name, leaf->point), leaf->point,
                                   type, semantic->loc);
    if (!meaning.is_allowed)
        job_error(l->job, semantic->loc, "the semantic '%.*s' cannot be used here",
                  STR_ARG(semantic->name));
    if (builtin != NULL && inherited.location != NULL)
        job_error(l->job, builtin->loc, "a built-in has no location");
    if (meaning.system_value == IR_SV_TARGET && semantic->index >= MAX_TARGETS)
        job_error(l->job, semantic->loc, "SV_Target's index must be from 0 to %d", MAX_TARGETS - 1);

    leaf->stored = meaning.type != NULL ? meaning.type : passed_type(l, leaf);
    leaf->is_piecewise = meaning.type != NULL && meaning.type->kind == TYPE_ARRAY;
    leaf->first =
        leaf->is_piecewise && meaning.system_value != IR_SV_COVERAGE ? semantic->index : 0;
    if (leaf->is_piecewise && leaf->first + type_component_count(type) > meaning.type->count)
        job_fatal(l->job, semantic->loc, "this semantic's index is out of range");
    leaf->is_arrayed = inherited.port.vertex_count != 0;
    leaf->is_precise = inherited.modifiers & MODIFIER_PRECISE;
    leaf->location = inherited.location;
    leaf->io = (IrStageIo){
        .semantic = atom_intern(&l->job->atoms, semantic->name),
        .full_semantic = semantic->written && semantic->index == 0
                             ? semantic->written
                             : make_name(l, "%.*s%u", STR_ARG(semantic->name), semantic->index),
        .semantic_index = semantic->index,
        .system_value = meaning.system_value,
        .interpolation = interpolation_of(l, leaf, inherited.modifiers, leaf->loc),
        .rate = rate_of(inherited.port, meaning.system_value),
        .stream = inherited.port.stream,
        .location = IR_UNASSIGNED,
        .component = IR_UNASSIGNED,
        .blend_index = IR_UNASSIGNED,
    };
    semantic->index += index_count(l, leaf);
    semantic->written = 0;
    connect_leaf(l, interface, leaf, inherited.port);
    if (leaf->global != NULL)
        leaf->global->flags |= leaf_flags(l, leaf, &inherited);
}

// Direct3D makes one element of the same member of every struct in an array.
static void join_to_first(Lowering *l, const Signature *node, const Signature *first) {
    if (node->global != NULL && first->global != NULL) {
        IrValue earlier = first->global->io.first_in_array;
        node->global->io.first_in_array = earlier != IR_NONE ? earlier : first->global->value;
    }
    for (uint32_t i = 0; node->parts != NULL && i < value_type(l, node->type)->count; i++)
        join_to_first(l, &node->parts[i], &first->parts[i]);
}

static void flatten(Lowering *l, Interface *interface, Signature *node, const Type *type,
                    const Variable *declaration, Inherited inherited) {
    *node = (Signature){.type = type, .point = inherited.port.point, .loc = declaration->loc};
    node->attributes = declaration->attributes;
    node->is_parameter = declaration->storage == STORAGE_PARAMETER;
    node->io.stream = inherited.port.stream;
    const Attribute *written = find_attribute(declaration->attributes, ATTRIBUTE_SEMANTIC);
    const Attribute *location = find_attribute(declaration->attributes, ATTRIBUTE_LOCATION);
    WrittenSemantic own;
    if (inherited.semantic == NULL && written != NULL) {
        own = read_semantic(l, written);
        inherited.semantic = &own;
    }
    if (location != NULL)
        inherited.location = location;
    inherited.has_own_interpolation = declaration->modifiers & MODIFIER_INTERPOLATION;
    if (inherited.has_own_interpolation)
        inherited.modifiers &= ~(uint32_t)MODIFIER_INTERPOLATION;
    inherited.modifiers |= declaration->modifiers;
    note_requirements(l, declaration->attributes);
    if (type_innermost(type)->kind != TYPE_STRUCT && type_component_count(type) > 0) {
        make_leaf(l, interface, node, inherited);
        return;
    }
    uint32_t part_count = value_type(l, type)->count;
    node->is_empty = type_component_count(type) == 0;
    if (node->is_empty)
        return;
    if (type->kind == TYPE_ARRAY)
        part_count = min_u32(part_count, MAX_LEAVES);
    node->parts = NEW_ARRAY(l->arena, Signature, part_count);
    const Variable anonymous = {.loc = declaration->loc};
    for (uint32_t i = 0; type->kind == TYPE_ARRAY && i < type->count; i++) {
        if (i == MAX_LEAVES)
            refuse_leaf(l, node->loc);
        flatten(l, interface, &node->parts[i], type->element, &anonymous, inherited);
        if (i > 0 && !l->target->interface.has_locations)
            join_to_first(l, &node->parts[i], &node->parts[0]);
    }
    const Record *record = type->record;
    if (record != NULL && record->base != NULL)
        flatten(l, interface, &node->parts[0], record->base, &anonymous, inherited);
    for (uint32_t i = 0; record != NULL && i < record->fields.count; i++) {
        const Variable *field = record->fields.items[i];
        if (field->bit_offset == 0)
            flatten(l, interface, &node->parts[field->member], member_type(l, field), field,
                    inherited);
    }
}

Signature *make_signature(Lowering *l, Interface *interface, Port port, const Type *type,
                          const Variable *declaration) {
    Signature *signature = NEW(l->arena, Signature);
    flatten(l, interface, signature, type, declaration, (Inherited){.port = port});
    return signature;
}

// Entry points. Each becomes a function that takes nothing: it reads the stage's inputs, runs the
// source function's body on them, and writes the outputs.
#include "hlsl/lower/entry.h"
#include "hlsl/lower/call.h"
#include "hlsl/lower/code.h"
#include "hlsl/lower/intrinsic.h"
#include "hlsl/lower/resources.h"
#include "hlsl/lower/signature.h"

// One source function's part in an entry point. A hull shader has two.
typedef struct Phase {
    const Function *function;
    Point input, output;
    Signature **inputs, **outputs; // by parameter; null where there is none
    Place *arguments;              // those that are not read from a signature are set early
    Signature *result;
} Phase;

// What an entry point's phases share.
typedef struct Entry {
    Interface interface;
    IrEntryPoint *ir;
    Signature *input_patch, *control_points, *control_point_id;
    uint32_t stream_count;
} Entry;

static const struct {
    Point input, output;
} stage_points[STAGE_COUNT] = {
    [STAGE_PIXEL] = {PIXEL_IN, PIXEL_OUT},
    [STAGE_VERTEX] = {VERTEX_IN, VERTEX_OUT},
    [STAGE_GEOMETRY] = {GEOMETRY_IN, 0},
    [STAGE_HULL] = {HULL_IN, HULL_POINT_OUT},
    [STAGE_DOMAIN] = {DOMAIN_IN, DOMAIN_OUT},
    [STAGE_COMPUTE] = {COMPUTE_IN, 0},
    [STAGE_MESH] = {MESH_IN, 0},
    [STAGE_AMPLIFICATION] = {COMPUTE_IN, 0},
};

static void check_ray_entry(Lowering *l, Stage stage, const Function *function) {
    bool is_hit = stage == STAGE_ANY_HIT || stage == STAGE_CLOSEST_HIT;
    uint32_t expected =
        (uint32_t)stage_has(stage, STAGE_TAKES_PAYLOAD) + is_hit; // a hit also has attributes
    if (function->parameters.count != expected)
        job_fatal(l->job, function->loc, "this stage takes %u parameter%s", expected,
                  expected == 1 ? "" : "s");
}

// As in dxc, these are errors even in code that the optimiser would remove.
static void check_reordering(Lowering *l, Stage stage, const Callee *entry) {
    if (entry->reorder_use != 0 && stage != STAGE_RAY_GENERATION)
        job_error(l->job, entry->reorder_use,
                  "dx::MaybeReorderThread is for ray generation shaders alone");
    if (entry->hit_object_use != 0 && stage != STAGE_RAY_GENERATION && stage != STAGE_CLOSEST_HIT &&
        stage != STAGE_MISS)
        job_error(l->job, entry->hit_object_use,
                  "dx::HitObject is for ray generation, closest-hit and miss shaders alone");
}

static void check_passed_type(Lowering *l, const Type *type, SourceLoc loc) {
    if (type_private_part(type) != NULL)
        job_fatal(l->job, loc, "what passes between stages cannot hold %s",
                  type_private_part(type));
}

static Place ray_parameter(Lowering *l, IrEntryPoint *entry, const Variable *parameter,
                           uint32_t index) {
    uint32_t direction = parameter->modifiers & (MODIFIER_IN | MODIFIER_OUT);
    if (parameter->type->kind != TYPE_STRUCT || type_holds_resources(parameter->type) ||
        direction != (index == 0 ? MODIFIER_IN | MODIFIER_OUT : MODIFIER_IN))
        job_fatal(l->job, parameter->loc, "this parameter must be an '%s' struct of plain data",
                  index == 0 ? "inout" : "in");
    IrSpace space = index == 1                       ? IR_SPACE_HIT_ATTRIBUTE
                    : entry->stage == STAGE_CALLABLE ? IR_SPACE_INCOMING_CALLABLE_DATA
                                                     : IR_SPACE_INCOMING_RAY_PAYLOAD;
    if (space == IR_SPACE_INCOMING_RAY_PAYLOAD)
        require_ray_payload(l, parameter->type);
    IrGlobal *global = ir_new_global(l->module, space, value_type(l, parameter->type),
                                     parameter->name, parameter->loc);
    vec_push(l->arena, &entry->interface, global);
    Place incoming = pointer_place(parameter->type, global->value);
    if (index == 1)
        return incoming;
    l->incoming_payload = incoming;
    l->payload = temporary_place(l, parameter->type, parameter->name);
    store_place(l, &l->payload, load_place(l, &incoming));
    return l->payload;
}

static void read_input_primitive(Lowering *l, IrEntryPoint *entry, const Variable *parameter) {
    static const struct {
        uint32_t modifier, vertices;
        IrPrimitive primitive;
    } primitives[] = {{MODIFIER_POINT, 1, IR_PRIMITIVE_POINT},
                      {MODIFIER_LINE, 2, IR_PRIMITIVE_LINE},
                      {MODIFIER_TRIANGLE, 3, IR_PRIMITIVE_TRIANGLE},
                      {MODIFIER_LINEADJ, 4, IR_PRIMITIVE_LINE_ADJACENCY},
                      {MODIFIER_TRIANGLEADJ, 6, IR_PRIMITIVE_TRIANGLE_ADJACENCY}};
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (!(parameter->modifiers & primitives[i].modifier))
            continue;
        if (parameter->type->kind != TYPE_ARRAY || parameter->type->count > MAX_PATCH_POINTS ||
            (parameter->type->count != primitives[i].vertices &&
             l->target->interface.checks_stage_limits))
            job_fatal(l->job, parameter->loc, "this primitive is an array of %u vertices",
                      primitives[i].vertices);
        if (entry->input_primitive != IR_PRIMITIVE_NONE &&
            entry->input_primitive != primitives[i].primitive)
            job_error(l->job, parameter->loc, "a geometry shader takes one kind of primitive");
        entry->input_primitive = primitives[i].primitive;
    }
}

// An input that has a value for each vertex or control point.
static Signature *vertex_parameter(Lowering *l, Entry *entry, const Variable *parameter) {
    const Type *type = parameter->type;
    Stage stage = entry->ir->stage;
    Signature *known =
        type_is_object(type, OBJECT_OUTPUT_PATCH) ? entry->control_points : entry->input_patch;
    if (stage == STAGE_HULL && known != NULL) { // the patch constant function sees the same patches
        uint32_t count = known == entry->input_patch ? entry->ir->input_vertex_count
                                                     : entry->ir->output_vertex_count;
        if (type->count != count ||
            type_component_count(type->element) != type_component_count(known->type))
            job_fatal(l->job, parameter->loc, "this patch must match the hull shader's: %u of '%s'",
                      count, type_name(l->types, known->type));
        return known;
    }
    if (stage != STAGE_HULL && stage != STAGE_DOMAIN && stage != STAGE_GEOMETRY)
        job_fatal(l->job, parameter->loc, "this stage takes no patch or primitive");
    if (stage == STAGE_GEOMETRY && type_is_patch(type))
        entry->ir->input_primitive = IR_PRIMITIVE_PATCH;
    read_input_primitive(l, entry->ir, parameter);
    entry->ir->input_vertex_count = type->count;
    Point point = stage == STAGE_HULL     ? HULL_POINT_IN
                  : stage == STAGE_DOMAIN ? DOMAIN_POINT_IN
                                          : GEOMETRY_VERTEX_IN;
    entry->input_patch = make_signature(l, &entry->interface, (Port){point, type->count, 0},
                                        type->element, parameter);
    return entry->input_patch;
}

static Place stream_parameter(Lowering *l, Entry *entry, const Variable *parameter) {
    enum { MAX_STREAMS = 4 };
    const Type *type = parameter->type;
    if (entry->ir->stage != STAGE_GEOMETRY || entry->stream_count == MAX_STREAMS)
        job_fatal(l->job, parameter->loc,
                  "only a geometry shader has output streams, and at most %d", MAX_STREAMS);
    entry->ir->output_primitive = (IrPrimitive)type->object->dimension;
    entry->ir->stream_mask |= 1U << entry->stream_count;
    Port port = {GEOMETRY_OUT, 0, entry->stream_count++};
    return (Place){.kind = PLACE_STREAM,
                   .type = type,
                   .signature =
                       make_signature(l, &entry->interface, port, type->element, parameter)};
}

static Signature *output_signature(Lowering *l, Entry *entry, const Phase *phase, const Type *type,
                                   const Variable *declaration) {
    if (phase->output == 0)
        job_fatal(l->job, declaration->loc, "this stage has no outputs of this kind");
    Port port = {phase->output,
                 phase->output == HULL_POINT_OUT ? max_u32(entry->ir->output_vertex_count, 1) : 0,
                 0};
    return make_signature(l, &entry->interface, port, type, declaration);
}

static void declare_parameter(Lowering *l, Entry *entry, Phase *phase, uint32_t index) {
    const Variable *parameter = phase->function->parameters.items[index];
    const Type *type = parameter->type;
    uint32_t modifiers = parameter->modifiers;
    l->b->loc = parameter->loc;
    check_passed_type(l, type, parameter->loc);
    if (stage_traces_rays(entry->ir->stage)) {
        phase->arguments[index] = ray_parameter(l, entry->ir, parameter, index);
    } else if (entry->ir->stage == STAGE_MESH &&
               (modifiers & (MODIFIER_MESH_OUTPUT | MODIFIER_PAYLOAD))) {
        phase->arguments[index] = mesh_parameter(l, &entry->interface, parameter);
    } else if (type_is_object(type, OBJECT_STREAM)) {
        phase->arguments[index] = stream_parameter(l, entry, parameter);
    } else if (type_is_patch(type) || (modifiers & MODIFIER_PRIMITIVE_TYPE)) {
        phase->inputs[index] = vertex_parameter(l, entry, parameter);
    } else {
        if (modifiers & MODIFIER_IN)
            phase->inputs[index] =
                make_signature(l, &entry->interface, (Port){phase->input, 0, 0}, type, parameter);
        if (modifiers & MODIFIER_OUT)
            phase->outputs[index] = output_signature(l, entry, phase, type, parameter);
    }
}

static Phase declare_phase(Lowering *l, Entry *entry, const Function *function, Point input,
                           Point output) {
    uint32_t count = function->parameters.count;
    Phase phase = {.function = function,
                   .input = input,
                   .output = output,
                   .inputs = NEW_ARRAY(l->arena, Signature *, count),
                   .outputs = NEW_ARRAY(l->arena, Signature *, count),
                   .arguments = NEW_ARRAY(l->arena, Place, count)};
    check_passed_type(l, function->result, function->loc);
    if (function->result->kind != TYPE_VOID) {
        Variable result = {.attributes = function->attributes,
                           .modifiers = function->modifiers,
                           .loc = function->loc};
        phase.result = output_signature(l, entry, &phase, function->result, &result);
    }
    for (uint32_t i = 0; i < count; i++)
        declare_parameter(l, entry, &phase, i);
    return phase;
}

static IrValue load_input(Lowering *l, const Signature *signature, const Variable *parameter) {
    const Type *type = parameter->type;
    if (!type_is_patch(type) && !(parameter->modifiers & MODIFIER_PRIMITIVE_TYPE))
        return load_stage(l, signature, IR_NONE);
    IrValue *vertices = NEW_ARRAY(l->arena, IrValue, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        vertices[i] = convert_value(l, load_stage(l, signature, u32_constant(l, i)),
                                    signature->type, type->element);
    return ir_construct(l->b, value_type(l, type), vertices, type->count);
}

// `vertex` is the control point that a hull shader's outputs belong to.
static void run_phase(Lowering *l, const Phase *phase, IrValue vertex) {
    const Variables *parameters = &phase->function->parameters;
    for (uint32_t i = 0; i < parameters->count; i++) {
        const Variable *parameter = parameters->items[i];
        l->b->loc = parameter->loc;
        IrValue value =
            phase->inputs[i] != NULL ? load_input(l, phase->inputs[i], parameter) : IR_NONE;
        if (phase->outputs[i] != NULL)
            phase->arguments[i] = temporary_place(l, parameter->type, parameter->name);
        if (phase->outputs[i] != NULL && value != IR_NONE)
            store_place(l, &phase->arguments[i], value);
        else if (value != IR_NONE)
            phase->arguments[i] = value_place(parameter->type, value);
    }
    l->b->loc = phase->function->body_end;
    IrValue result = call_in_place(l, phase->function, (Place){0}, phase->arguments);
    if (phase->result != NULL)
        store_stage(l, phase->result, vertex, result);
    for (uint32_t i = 0; i < parameters->count; i++)
        if (phase->outputs[i] != NULL)
            store_stage(l, phase->outputs[i], vertex, load_place(l, &phase->arguments[i]));
}

static Str without_qualifiers(Str name) {
    size_t start = name.length;
    while (start > 0 && name.data[start - 1] != ':')
        start--;
    return (Str){name.data + start, name.length - start};
}

// The global function of that name that has a body, or null.
static const Function *find_function(Lowering *l, Str name, bool is_entry) {
    const Function *found = NULL;
    Atom own_name = atom_find(&l->job->atoms, without_qualifiers(name));
    for (uint32_t i = 0; i < l->program->functions.count; i++) {
        const Function *function = l->program->functions.items[i];
        if (function->name != own_name || function->body == NULL || function->template != NULL ||
            !has_qualified_name(l->job, function, name))
            continue;
        if (found != NULL && is_entry)
            job_fatal(l->job, function->loc, "the entry point '%.*s' is overloaded", STR_ARG(name));
        found = function;
    }
    return found;
}

static IrFunction *begin_wrapper(Lowering *l, const Function *function) {
    IrFunction *wrapper =
        ir_new_function(l->module, function->name, ir_void_type(l->module), NULL, 0);
    wrapper->loc = function->loc;
    ir_begin(l->b, l->module, wrapper);
    l->b->loc = function->loc;
    ir_call(l->b, l->initialise_statics, NULL);
    return wrapper;
}

static const Function *find_patch_function(Lowering *l, const Function *hull) {
    const Attribute *named = required_attribute(l, hull, ATTRIBUTE_PATCH_CONSTANT_FUNCTION);
    const Function *function = find_function(l, atom_str(&l->job->atoms, named->values[0]), false);
    if (function == NULL || function == hull)
        job_fatal(l->job, named->loc, "the patch constant function '%s' is not defined",
                  name_of(l, named->values[0]));
    if (calls_function(l, hull, function) || calls_function(l, function, hull))
        job_fatal(l->job, hull->loc,
                  "'%s' and its patch constant function '%s' cannot call each other",
                  name_of(l, hull->name), name_of(l, function->name));
    return function;
}

// A scalar that the source does not declare.
static const Signature *add_system_value(Lowering *l, Entry *entry, Point point, Scalar scalar,
                                         Atom name) {
    Attribute semantic = {
        .kind = ATTRIBUTE_SEMANTIC, .loc = l->b->loc, .values = COPY_ARRAY(l->arena, &name, 1)};
    Variable declaration = {.attributes = COPY_ARRAY(l->arena, &semantic, 1), .loc = l->b->loc};
    return make_signature(l, &entry->interface, (Port){point, 0, 0}, type_scalar(l->types, scalar),
                          &declaration);
}

// Each of [clipplanes] gives a clip distance: its dot product with the position.
static void store_clip_distances(Lowering *l, Entry *entry, const Attribute *planes) {
    const Type *plane_type = type_vector(l->types, SCALAR_FLOAT, 4);
    l->b->loc = planes->loc;
    if (l->position == IR_NONE)
        job_fatal(l->job, entry->ir->loc, "an entry point with clip planes must write SV_Position");
    for (uint32_t i = 0; i < planes->count; i++) {
        const Expr *plane = planes->expressions[i];
        if (!type_same(plane->type, plane_type))
            job_fatal(l->job, plane->loc, "a clip plane must be a float4");
        IrValue position = ir_convert(l->b, l->position, IR_F32);
        IrValue distance = ir_binary(l->b, IR_DOT, position, lower_expr(l, plane));
        store_stage(l,
                    add_system_value(l, entry, VERTEX_OUT, SCALAR_FLOAT,
                                     make_name(l, "SV_ClipDistance%u", i)),
                    IR_NONE, distance);
    }
}

// What an OutputPatch reads: the result, or else the first `out` parameter. Null if there is none.
static Signature *control_point_signature(const Phase *points) {
    Signature *signature = points->result;
    for (uint32_t i = 0; signature == NULL && i < points->function->parameters.count; i++)
        signature = points->outputs[i];
    return signature;
}

// Vulkan has one function: when every control point is written, the first thread does the patch's.
static void lower_hull(Lowering *l, Entry *entry, const Phase *points, const Function *function) {
    entry->control_points = control_point_signature(points);
    Phase patch = declare_phase(l, entry, function, HULL_IN, PATCH_OUT);
    const Signature *id =
        add_system_value(l, entry, HULL_IN, SCALAR_UINT, make_name(l, "SV_OutputControlPointID"));
    finish_signatures(l, &entry->interface);
    IrValue point = load_stage(l, id, IR_NONE);
    run_phase(l, points, point);
    if (!l->target->interface.joins_hull_phases) {
        ir_finish(l->b);
        entry->ir->patch_function = begin_wrapper(l, function);
        entry->ir->patch_function->link_name = function_link_name(l, function, function->name);
        run_phase(l, &patch, IR_NONE);
        return;
    }
    ir_emit(l->b, IR_BARRIER, NULL, IR_BARRIER_PATCH, NULL, 0);
    ir_if(l->b, ir_binary(l->b, IR_EQUAL, point, u32_constant(l, 0)), IR_HINT_NONE);
    run_phase(l, &patch, IR_NONE);
    ir_end(l->b);
}

void lower_entry(Lowering *l, IrEntryPoint *ir, const Function *function) {
    IrBuilder builder, *outer = l->b;
    l->b = &builder;
    l->at = (Activation){0};
    ir->function = begin_wrapper(l, function);
    read_entry_attributes(l, ir, function);
    if (ir->stage == STAGE_MESH)
        check_mesh_entry(l, function);
    if (stage_traces_rays(ir->stage))
        check_ray_entry(l, ir->stage, function);
    check_reordering(l, ir->stage, summarise_calls(l, function));
    if (l->has_member_resources && l->target->language.binds_by_register &&
        l->options->stage != STAGE_LIBRARY)
        rank_member_resources(l, function);
    const Function *patch = ir->stage == STAGE_HULL ? find_patch_function(l, function) : NULL;
    Entry entry = {.interface = {.entry = ir}, .ir = ir};
    Phase phase = declare_phase(l, &entry, function, stage_points[ir->stage].input,
                                stage_points[ir->stage].output);
    if (patch != NULL) {
        lower_hull(l, &entry, &phase, patch);
    } else {
        finish_signatures(l, &entry.interface);
        l->position = IR_NONE;
        run_phase(l, &phase, IR_NONE);
    }
    const Attribute *planes = find_attribute(function->attributes, ATTRIBUTE_CLIP_PLANES);
    if (planes != NULL && ir->stage == STAGE_VERTEX && l->target->interface.has_direct3d9_forms)
        store_clip_distances(l, &entry, planes);
    return_payload(l);
    l->payload = (Place){0};
    ir_finish(l->b);
    l->b = outer;
}

static void lower_library(Lowering *l) {
    const Functions *functions = &l->program->functions;
    Functions entries = {0};
    for (uint32_t i = 0; i < functions->count; i++) {
        Function *function = functions->items[i];
        Stage stage = declared_stage(l, function);
        if (function->body == NULL)
            continue;
        if (stage != STAGE_COUNT) {
            ir_new_entry_point(l->module, function->name, stage, function->loc);
            vec_push(l->arena, &entries, function);
        } else if (function->modifiers & MODIFIER_EXPORT) {
            declare_function(l, function)->flags |= IR_FUNCTION_EXPORTED;
            queue_function(l, function);
        }
    }
    for (uint32_t i = 0; i < entries.count; i++)
        lower_entry(l, l->module->entry_points.items[i], entries.items[i]);
}

void lower_entry_points(Lowering *l, SourceLoc start) {
    const CompileOptions *options = l->options;
    if (options->stage == STAGE_LIBRARY) {
        if (l->target->interface.links_libraries)
            lower_linked_library(l, start);
        else
            lower_library(l);
        return;
    }
    const Function *function = find_function(l, str_of(options->entry_point), true);
    if (function == NULL)
        job_fatal(l->job, start, "the entry point '%s' is not defined", options->entry_point);
    const char *renamed =
        l->target->interface.has_descriptor_sets ? options->vulkan.entry_point_name : NULL;
    Atom name = renamed != NULL ? make_name(l, "%s", renamed) : function->name;
    lower_entry(l, ir_new_entry_point(l->module, name, options->stage, function->loc), function);
}

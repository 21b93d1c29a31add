// Variables that outlive a call: statics, groupshared memory, and what the application supplies.
// The interface is bound whole; the rest is made when code first mentions it.
#include "hlsl/lower/globals.h"
#include "hlsl/lower/code.h"
#include "hlsl/lower/dxc_differences.h"
#include "hlsl/lower/inline_spirv.h"
#include "hlsl/lower/resources.h"

static IrGlobal *new_global(Lowering *l, const Variable *variable, IrSpace space,
                            const IrType *type) {
    IrGlobal *global = ir_new_global(l->module, space, type, variable->name, variable->loc);
    global->decorations = lower_decorations(l, variable->attributes);
    note_requirements(l, variable->attributes);
    bind_place(l, variable, pointer_place(variable->type, global->value));
    return global;
}

static bool is_constant_initialiser(Lowering *l, const Variable *variable, IrValue value) {
    return ir_is_constant(value) && !type_holds_objects(variable->type) &&
           !(variable->initialiser->flags & EXPR_HAS_EFFECTS) &&
           ir_constant(l->module, value)->kind != IR_CONSTANT_SPECIALISED;
}

// The variable's first value, from a function of its own; IR_NONE if that is no constant.
// `*setter` then stores the value in `place`.
static IrValue lower_initialiser(Lowering *l, const Variable *variable, const Place *place,
                                 IrFunction **setter) {
    IrBuilder builder, *outer = l->b;
    Activation activation = l->at;
    job_descend(l->job, variable->loc);
    *setter = ir_new_function(l->module, variable->name, ir_void_type(l->module), NULL, 0);
    (*setter)->loc = variable->loc;
    l->b = &builder;
    l->at = (Activation){0};
    ir_begin(l->b, l->module, *setter);
    l->b->loc = variable->loc;
    IrValue value;
    if (variable->storage == STORAGE_UNIFORM) {
        Place uniform = uniform_place(l, variable);
        value = load_place(l, &uniform);
    } else {
        value = lower_expr(l, variable->initialiser);
        check_constant_matrix(l, variable, value);
    }
    bool is_constant = is_constant_initialiser(l, variable, value);
    if (!is_constant)
        store_place(l, place, value);
    ir_finish(l->b);
    l->b = outer;
    l->at = activation;
    job_ascend(l->job);
    return is_constant ? value : IR_NONE;
}

static void declare_builtin_variable(Lowering *l, const Variable *variable,
                                     const Attribute *builtin) {
    enum { DECORATION_BUILT_IN = 11 };
    bool is_input = builtin->kind == ATTRIBUTE_EXT_BUILTIN_INPUT;
    IrGlobal *global = new_global(l, variable, is_input ? IR_SPACE_INPUT : IR_SPACE_OUTPUT,
                                  value_type(l, variable->type));
    add_decoration(l, &global->decorations, DECORATION_BUILT_IN, builtin->values, 1);
    global->io.system_value = IR_SV_OPAQUE;
}

static IrSpace space_of(const Variable *variable, IrSpace usual) {
    const Attribute *given = find_attribute(variable->attributes, ATTRIBUTE_EXT_STORAGE_CLASS);
    return given != NULL ? (IrSpace)(IR_SPACE_OPAQUE + given->values[0]) : usual;
}

static const Attribute *find_builtin(const Variable *variable) {
    const Attribute *input = find_attribute(variable->attributes, ATTRIBUTE_EXT_BUILTIN_INPUT);
    return input != NULL ? input
                         : find_attribute(variable->attributes, ATTRIBUTE_EXT_BUILTIN_OUTPUT);
}

// Such an initialiser runs even if nothing reads its variable. It is lowered by declare_globals and
// not at a mention, since it may call the very body that the mention is in.
static bool initialiser_has_effects(const Variable *variable) {
    return variable->storage == STORAGE_STATIC && variable->initialiser != NULL &&
           (variable->initialiser->flags & EXPR_HAS_EFFECTS);
}

static void initialise_static(Lowering *l, const Variable *variable) {
    const Place *place = l->variables[variable->id];
    IrGlobal *global = ir_global(l->module, place->value);
    IrFunction *setter;
    global->initialiser = lower_initialiser(l, variable, place, &setter);
    if (global->initialiser == IR_NONE)
        vec_push(l->arena, &l->static_initialisers, (StaticInitialiser){variable, global, setter});
    else if (!variable->is_written && !type_holds_arrays(variable->type))
        bind_place(l, variable, value_place(variable->type, global->initialiser));
    else if (!variable->is_written && global->space == IR_SPACE_PRIVATE)
        global->flags |= IR_GLOBAL_CONSTANT;
}

static void declare_static(Lowering *l, const Variable *variable) {
    const Attribute *builtin = find_builtin(variable);
    if (builtin != NULL) {
        declare_builtin_variable(l, variable, builtin);
        return;
    }
    const Type *type = variable->type;
    IrGlobal *global =
        new_global(l, variable, space_of(variable, IR_SPACE_PRIVATE), value_type(l, type));
    if (variable->initialiser == NULL && variable->storage != STORAGE_UNIFORM) {
        if (variable->is_static_member && (type_innermost(type)->qualifiers & QUALIFIER_CONST))
            job_error(l->job, variable->loc, "the constant '%s' is never given a value",
                      name_of(l, variable->name));
        start_as_zero(l, global, type);
    } else if (!initialiser_has_effects(variable)) {
        initialise_static(l, variable);
    }
}

// The global behind a local variable, and the flag that says whether it has its first value.
typedef struct StaticLocal {
    IrGlobal *global, *is_set;
} StaticLocal;

// A body may be lowered more than once, and all its copies share one.
static StaticLocal *static_local(Lowering *l, const Variable *variable) {
    StaticLocal *local = pointer_map_get(&l->static_locals, variable->id);
    if (local != NULL)
        return local;
    IrGlobal *global = new_global(l, variable, space_of(variable, IR_SPACE_PRIVATE),
                                  value_type(l, variable->type));
    if (variable->storage == STORAGE_STATIC_LOCAL && global->space == IR_SPACE_PRIVATE)
        start_as_zero(l, global, variable->type);
    local = NEW(l->arena, StaticLocal);
    local->global = global;
    pointer_map_put(l->arena, &l->static_locals, variable->id, local);
    return local;
}

bool declare_in_storage_class(Lowering *l, const Variable *local) {
    enum { STORAGE_CLASS_FUNCTION = 7 };
    const Attribute *given = find_attribute(local->attributes, ATTRIBUTE_EXT_STORAGE_CLASS);
    if (given == NULL || given->values[0] == STORAGE_CLASS_FUNCTION)
        return false;
    bind_place(l, local, pointer_place(local->type, static_local(l, local)->global->value));
    return true;
}

// Whether an initialiser that mentions locals must run as code, even if it folds to a constant.
// - In a body that is lowered at its call, the constant may hold for that call's arguments alone.
// - Such a copy tests `is_set`, so the plain copy of the function must set it. That matters only if
//   the variable changes, since a second initialisation is otherwise harmless.
static bool distrusts_folding(const Lowering *l, const Variable *variable) {
    return l->at.function->is_used && (l->at.return_label != IR_NONE || variable->is_written);
}

void declare_static_local(Lowering *l, const Variable *variable) {
    StaticLocal *local = static_local(l, variable);
    if (variable->initialiser == NULL)
        return;
    IrGlobal *global = local->global;
    if (local->is_set == NULL)
        local->is_set =
            new_flag(l, make_name(l, "%s_is_set", name_of(l, variable->name)), variable->loc);
    // The initialiser runs the first time that it is reached, unless it turns out to be constant.
    IrValue is_set = local->is_set->value;
    ir_if(l->b, ir_load(l->b, is_set), IR_HINT_NONE);
    ir_else(l->b);
    bool is_reachable = ir_is_reachable(l->b);
    uint32_t mentions = l->varying_mentions;
    IrValue value = lower_expr(l, variable->initialiser);
    check_constant_matrix(l, variable, value);
    bool may_vary = l->varying_mentions != mentions && distrusts_folding(l, variable);
    if (is_reachable && !may_vary && is_constant_initialiser(l, variable, value)) {
        global->initialiser = value;
        if (!variable->is_written && l->varying_mentions == mentions &&
            global->space == IR_SPACE_PRIVATE)
            global->flags |= IR_GLOBAL_CONSTANT;
    } else {
        store_place(l, l->variables[variable->id], value);
        ir_store(l->b, is_set, ir_constant_bool(l->module, true));
    }
    ir_end(l->b);
}

static void declare_groupshared(Lowering *l, const Variable *variable) {
    bool is_payload = variable->is_mesh_payload && l->target->interface.has_global_payloads &&
                      !vulkan_uses_nv_mesh(l->options);
    new_global(l, variable, is_payload ? IR_SPACE_TASK_PAYLOAD : IR_SPACE_WORKGROUP,
               value_type(l, variable->type));
}

bool is_direct_block(const Lowering *l, const Place *place) {
    return place->kind == PLACE_POINTER && type_is_block(place->type) &&
           !ir_type_of(l->b, place->value)->element->has_handles;
}

const Place *named_direct_block(const Lowering *l, const Expr *expr) {
    const Place *place = expr->kind == EXPR_VARIABLE ? l->variables[expr->variable->id] : NULL;
    return place != NULL && is_direct_block(l, place) ? place : NULL;
}

Place block_contents(Lowering *l, Place block) {
    const Type *contents = block.type->element;
    if (is_direct_block(l, &block))
        return pointer_place(contents, block.value);
    return pointer_place(contents, ir_contents(l->b, load_place(l, &block)));
}

Place uniform_place(Lowering *l, const Variable *variable) {
    note_requirements(l, variable->attributes);
    const Type *element = type_innermost(variable->type);
    if (element->kind == TYPE_OBJECT && !type_is_object(element, OBJECT_BUFFER_POINTER) &&
        !type_is_object(element, OBJECT_SPIRV_TYPE))
        return value_place(variable->type,
                           lowering_error(l, variable->type, "a constant buffer cannot hold '%s'",
                                          type_name(l->types, element)));
    return field_place(l, block_contents(l, variable_place(l, variable->block)), variable);
}

// Whether it has the same value whenever it is evaluated, and no effect.
static bool is_invariant(Lowering *l, const Expr *expr) {
    if ((expr->flags & EXPR_HAS_EFFECTS) || expr->kind == EXPR_INTRINSIC ||
        (expr->kind == EXPR_INDEX && type_is_resource(expr->left->type) &&
         (expr->left->type->object->flags & IR_RESOURCE_WRITABLE)))
        return false;
    if (expr->kind == EXPR_VARIABLE)
        return !expr->variable->is_written && !is_automatic(expr->variable);
    Expr *pair[2];
    Exprs operands = expr_operands(expr, pair);
    bool holds = true;
    job_descend(l->job, expr->loc);
    for (uint32_t i = 0; i < operands.count && holds; i++)
        holds = is_invariant(l, operands.items[i]);
    job_ascend(l->job);
    return holds;
}

// No handle outlives a call from another library, so such a static is made anew at each mention.
static bool is_remade(Lowering *l, const Variable *variable) {
    return l->options->stage == STAGE_LIBRARY && l->target->interface.links_libraries &&
           variable->storage == STORAGE_STATIC && type_holds_resources(variable->type) &&
           !variable->is_written && variable->initialiser != NULL &&
           is_invariant(l, variable->initialiser);
}

Place variable_place(Lowering *l, const Variable *variable) {
    if (l->variables[variable->id] != NULL)
        return *l->variables[variable->id];
    if (variable->storage == STORAGE_UNIFORM && !variable->is_written)
        return uniform_place(l, variable);
    if (variable->storage == STORAGE_EXTERNAL)
        return resource_place(l, variable);
    if (is_remade(l, variable))
        return value_place(variable->type, lower_expr(l, variable->initialiser));
    if (variable->storage == STORAGE_GROUPSHARED)
        declare_groupshared(l, variable);
    else if (!is_automatic(variable))
        declare_static(l, variable);
    else // a local of the function around a local struct
        return value_place(variable->type,
                           lowering_error(l, variable->type, "'%s' belongs to another function",
                                          name_of(l, variable->name)));
    return *l->variables[variable->id];
}

static void declare_specialisation_constant(Lowering *l, const Variable *variable, uint32_t id) {
    const Expr *initialiser = variable->initialiser;
    if (initialiser->kind != EXPR_CONSTANT)
        job_error(l->job, initialiser->loc,
                  "a specialisation constant's default must be a constant");
    IrValue constant = ir_new_specialisation_constant(
        l->module, value_type(l, variable->type), id,
        initialiser->kind == EXPR_CONSTANT ? initialiser->bits : 0, variable->name);
    bind_place(l, variable, value_place(variable->type, constant));
}

// A push constant or a shader record, which has no descriptor.
static void declare_direct_block(Lowering *l, const Variable *variable,
                                 const Attribute *attribute) {
    const Type *type = type_is_block(variable->type) ? variable->type->element : variable->type;
    const char *name = attribute_name(attribute->kind);
    if (find_attribute(variable->attributes, ATTRIBUTE_BINDING) != NULL)
        job_error(l->job, attribute->loc, "'%s' cannot be combined with 'vk::binding'", name);
    if (type->kind != TYPE_STRUCT)
        job_error(l->job, attribute->loc, "'%s' applies to one struct or constant buffer", name);
    IrSpace space = attribute->kind == ATTRIBUTE_PUSH_CONSTANT ? IR_SPACE_PUSH_CONSTANT
                                                               : IR_SPACE_SHADER_RECORD;
    new_global(l, variable, space, storage_layout(l, type).type);
}

static void declare_external(Lowering *l, const Variable *variable) {
    const Attribute *attributes = variable->attributes, *found;
    l->b->loc = variable->loc;
    if ((found = find_attribute(attributes, ATTRIBUTE_CONSTANT_ID)))
        declare_specialisation_constant(l, variable, found->values[0]);
    else if ((found = find_attribute(attributes, ATTRIBUTE_PUSH_CONSTANT)) ||
             (found = find_attribute(attributes, ATTRIBUTE_SHADER_RECORD)) ||
             (found = find_attribute(attributes, ATTRIBUTE_SHADER_RECORD_NV)))
        declare_direct_block(l, variable, found);
    else if (type_holds_resources(variable->type))
        declare_resources(l, variable);
    else
        new_global(l, variable, space_of(variable, IR_SPACE_PRIVATE),
                   value_type(l, variable->type));
}

void declare_globals(Lowering *l) {
    const Variables *globals = &l->program->globals;
    for (uint32_t i = 0; i < globals->count; i++)
        if (globals->items[i]->storage == STORAGE_EXTERNAL)
            declare_external(l, globals->items[i]);
    l->initialise_statics = ir_new_function(l->module, make_name(l, "initialise_statics"),
                                            ir_void_type(l->module), NULL, 0);
    for (uint32_t i = 0; i < globals->count; i++) {
        const Variable *variable = globals->items[i];
        if (!initialiser_has_effects(variable))
            continue;
        variable_place(l, variable); // which makes its global
        if (find_builtin(variable) == NULL)
            initialise_static(l, variable);
    }
}

// Resolves the handles that are left in merges and local arrays once everything is inlined.
//
// No target can hold a handle, but all can index an array of resources. So whatever carries handles
// is put in one class with all that it exchanges them with. If a class's handles all come from one
// global, it carries their positions in that global instead, and a handle is loaded anew at each
// use. A class that has none was never assigned, which some targets allow. Any other is an error.
#include "opt/rewrite.h"

typedef struct Class {
    IrValue parent; // towards the class's representative; IR_NONE in that one
    const IrGlobal *global;
    // Of a direct handle that a parameter starts as. Nothing may come before a parameter in its
    // region, so the position is computed where the handle is.
    bool starts_parameter;
    IrValue position;
    bool points_nowhere; // of a pointer that comes from an unassigned handle
} Class;

typedef struct Resolver {
    Optimiser *optimiser;
    const IrFunction *function;
    Class *classes;
    bool has_failed;
    SourceLoc warned_at;
} Resolver;

static const char passed_to_library[] =
    "a resource cannot be passed to or from another library's function";

static const IrType *held_type(const IrType *type) {
    return type->kind == IR_TYPE_POINTER && type->space != IR_SPACE_HANDLE ? type->element : type;
}

static bool has_handles(const IrModule *module, const IrFunction *function, IrValue value) {
    return value && held_type(ir_value_type(module, function, value))->has_handles;
}

static bool is_direct(const IrModule *module, const IrFunction *function, IrValue value) {
    return ir_op_of(function, value) == IR_LOAD &&
           ir_value_type(module, function, ir_operand(function, value, 0))->space ==
               IR_SPACE_HANDLE;
}

// Whether the op only moves values about.
static bool is_carrier(IrOp op) {
    return op == IR_NON_UNIFORM ||
           ir_op_is(op, IR_CLASS_MERGE | IR_CLASS_JUMP | IR_CLASS_MEMORY | IR_CLASS_COMPOSITE);
}

static bool is_resource_array(const IrType *type) {
    return ir_innermost(type)->kind == IR_TYPE_RESOURCE;
}

static Class *class_of(Resolver *resolver, IrValue value) {
    Class *classes = resolver->classes;
    while (classes[value].parent) {
        IrValue parent = classes[value].parent;
        if (classes[parent].parent)
            classes[value].parent = classes[parent].parent;
        value = parent;
    }
    return &classes[value];
}

static void fail(Resolver *resolver, IrValue at, const char *message) {
    if (!resolver->has_failed)
        job_error(resolver->optimiser->job, resolver->function->code.items[at].loc, "%s", message);
    resolver->has_failed = true;
}

// `carrier` receives `value` at the instruction `at`.
static void join(Resolver *resolver, IrValue carrier, IrValue value, IrValue at) {
    const IrModule *module = resolver->optimiser->module;
    if (!ir_is_instruction(value))
        return;
    Class *class = class_of(resolver, carrier), *other = class_of(resolver, value);
    const IrGlobal *global = other->global;
    if (is_direct(module, resolver->function, value))
        global = ir_root_global(module, resolver->function, value);
    else if (other != class)
        other->parent = (IrValue)(class - resolver->classes);

    const Atoms *atoms = &module->job->atoms;
    if (global && !is_resource_array(global->type))
        fail(resolver, at, "a resource of a struct cannot be chosen while the shader runs");
    else if (global && class->global && class->global != global)
        fail(resolver, at,
             str_format(&module->job->arena,
                        "cannot choose between the resources '%s' and '%s' while the shader runs; "
                        "only the elements of one array can be chosen",
                        atom_text(atoms, class->global->name), atom_text(atoms, global->name)));
    if (global)
        class->global = global;
}

static void classify(Resolver *resolver, const Outline *outline, IrValue at) {
    const IrModule *module = resolver->optimiser->module;
    const IrFunction *function = resolver->function;
    const IrInstruction *instruction = &function->code.items[at];
    IrOp op = instruction->op;
    bool holds = has_handles(module, function, at) && !is_direct(module, function, at);
    if (holds && !is_carrier(op))
        fail(resolver, at, passed_to_library);
    else if (holds && !is_resource_array(held_type(instruction->type)))
        fail(resolver, at, "a struct that holds a resource cannot be chosen while the shader runs");

    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = ir_operand(function, at, i);
        if (!has_handles(module, function, operand) || op == IR_DEBUG_VALUE)
            continue;
        if (op == IR_PARAMETER && is_direct(module, function, operand))
            resolver->classes[operand].starts_parameter = true;
        IrValue merge = opt_merge_fed(function, outline, at, i);
        if (op == IR_CALL || op == IR_RETURN || ir_is_global(operand))
            fail(resolver, at, passed_to_library);
        else if (op == IR_STORE && ir_is_instruction(ir_operand(function, at, 0)))
            join(resolver, ir_operand(function, at, 0), operand, at);
        else if (is_carrier(op))
            join(resolver, merge ? merge : at, operand, at);
    }
}

static bool is_unassigned(Resolver *resolver, IrValue value) {
    const IrModule *module = resolver->optimiser->module;
    return has_handles(module, resolver->function, value) &&
           !is_direct(module, resolver->function, value) &&
           !(ir_is_instruction(value) && class_of(resolver, value)->global);
}

static void check_uses(Resolver *resolver, IrValue at) {
    static const char message[] = "this resource is used before anything is assigned to it";
    const IrModule *module = resolver->optimiser->module;
    const IrFunction *function = resolver->function;
    const IrInstruction *instruction = &function->code.items[at];
    if (is_carrier(instruction->op) || instruction->op == IR_DEBUG_VALUE)
        return;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!is_unassigned(resolver, ir_operand(function, at, i)))
            continue;
        if (!module->options->target->optimiser.has_undefined_handles)
            fail(resolver, at, message);
        else if (!resolver->has_failed && instruction->loc != resolver->warned_at)
            job_warning(module->job, WARNING_UNINITIALISED, instruction->loc, "%s", message);
        resolver->warned_at = instruction->loc;
    }
}

static const IrType *position_type(IrModule *module, const IrType *type) {
    if (type->kind == IR_TYPE_POINTER)
        return ir_pointer_type(module, type->space, position_type(module, type->element));
    if (type->kind == IR_TYPE_ARRAY)
        return ir_array_type(module, position_type(module, type->element), type->count);
    return ir_scalar_type(module, IR_U32);
}

// The position of what a pointer into a global points to, counted over all the dimensions so far.
static IrValue position_of_pointer(IrBuilder *builder, IrValue pointer) {
    if (ir_is_global(pointer))
        return ir_constant_u32(builder->module, 0);
    IrValue base = ir_operand(builder->function, pointer, 0);
    IrValue index = ir_convert(builder, ir_operand(builder->function, pointer, 1), IR_U32);
    IrValue count = ir_constant_u32(builder->module, ir_type_of(builder, base)->element->count);
    return ir_binary(builder, IR_ADD,
                     ir_binary(builder, IR_MULTIPLY, position_of_pointer(builder, base), count),
                     index);
}

// The positions of a direct or undefined handle, or of an array of them.
static IrValue encode(Rewriter *rewriter, IrValue value) {
    IrBuilder *builder = rewriter->builder;
    const IrType *type = ir_type_of(builder, value);
    if (!type->has_handles)
        return value;
    const IrType *encoded = position_type(rewriter->module, type);
    if (ir_is_constant(value))
        return ir_undefined(rewriter->module, encoded);
    if (type->kind == IR_TYPE_RESOURCE)
        return position_of_pointer(builder, ir_operand(builder->function, value, 0));
    if (type->count == 0)
        job_fatal(rewriter->module->job, builder->loc,
                  "an array of resources that has no size cannot be copied");
    IrValue *parts = NEW_ARRAY(rewriter->scratch, IrValue, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = encode(rewriter, ir_extract(builder, value, i));
    return ir_construct(builder, encoded, parts, type->count);
}

static IrValue decode(IrBuilder *builder, const IrGlobal *global, IrValue position) {
    IrValue pointer = global->value;
    for (const IrType *type = global->type; type->kind == IR_TYPE_ARRAY; type = type->element) {
        uint32_t stride = 1;
        for (const IrType *row = type->element; row->kind == IR_TYPE_ARRAY; row = row->element)
            stride *= row->count;
        IrValue divisor = ir_constant_u32(builder->module, stride);
        pointer = ir_access(builder, pointer, ir_binary(builder, IR_DIVIDE, position, divisor));
        position = ir_binary(builder, IR_REMAINDER, position, divisor);
    }
    return ir_load(builder, pointer);
}

static const IrGlobal *unbound_global(IrModule *module, const IrType *type, SourceLoc loc) {
    uint32_t format = 0;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        if (ir_innermost(global->type) != type)
            continue;
        if (global->flags & IR_GLOBAL_UNBOUND)
            return global;
        format = global->binding.image_format;
    }
    IrGlobal *global = ir_new_global(module, IR_SPACE_HANDLE, type, 0, loc);
    global->flags |= IR_GLOBAL_UNBOUND;
    global->binding.image_format = format; // since an unknown one needs a feature of the device
    return global;
}

// A pointer cannot be undefined, and a buffer's handle is a pointer. So what reaches memory through
// an unassigned handle is left out: it reads zeroes, and writes nothing.
static bool reaches_nothing(Resolver *resolver, IrValue at) {
    const IrFunction *function = resolver->function;
    const IrInstruction *instruction = &function->code.items[at];
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = ir_operand(function, at, i);
        if (ir_is_instruction(operand) && resolver->classes[operand].points_nowhere)
            return true;
        if (is_carrier(instruction->op) || !is_unassigned(resolver, operand))
            continue;
        IrResourceKind kind =
            ir_value_type(resolver->optimiser->module, function, operand)->resource.kind;
        if (instruction->type->kind == IR_TYPE_POINTER ||
            (kind != IR_RESOURCE_TEXTURE && kind != IR_RESOURCE_SAMPLER &&
             kind != IR_RESOURCE_ACCELERATION_STRUCTURE))
            return true;
    }
    return false;
}

static void rewrite(Resolver *resolver, IrFunction *function) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, resolver->optimiser, function);
    const IrFunction *source = &rewriter.source;
    IrModule *module = rewriter.module;
    resolver->function = source;
    for (IrValue at = 1; at < source->code.count; at++) {
        const IrInstruction *instruction = &rewriter.code[at];
        if (reaches_nothing(resolver, at)) {
            if (instruction->type->kind == IR_TYPE_POINTER)
                resolver->classes[at].points_nowhere = true;
            else if (instruction->type->kind != IR_TYPE_VOID)
                rewriter.map[at] = ir_constant_zero(module, instruction->type);
            continue;
        }
        IrValue *operands = opt_read(&rewriter, at);
        bool is_dropped = false;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue operand = ir_operand(source, at, i);
            if (!has_handles(module, source, operand))
                continue;
            if (instruction->op == IR_DEBUG_VALUE)
                is_dropped = true;
            else if (instruction->op == IR_PARAMETER && is_direct(module, source, operand))
                operands[i] = resolver->classes[operand].position;
            else if (is_carrier(instruction->op))
                operands[i] = encode(&rewriter, operands[i]);
            else if (is_unassigned(resolver, operand))
                operands[i] = decode(rewriter.builder,
                                     unbound_global(module, ir_value_type(module, source, operand),
                                                    instruction->loc),
                                     IR_NONE);
            else if (!is_direct(module, source, operand))
                operands[i] =
                    decode(rewriter.builder, class_of(resolver, operand)->global, operands[i]);
        }
        const IrType *type = instruction->type;
        if (has_handles(module, source, at) && !is_direct(module, source, at))
            type = position_type(module, type);
        if (!is_dropped)
            opt_write(&rewriter, at, type);
        if (resolver->classes[at].starts_parameter && ir_is_reachable(rewriter.builder))
            resolver->classes[at].position = encode(&rewriter, rewriter.map[at]);
    }
    opt_finish_rewrite(&rewriter, "resolving handles");
    opt_remove_dead_code(resolver->optimiser, function);
}

static bool has_loose_handles(const IrModule *module, const IrFunction *function) {
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        if (ir_op_is(instruction->op, IR_CLASSES_NUMERIC))
            continue;
        if (has_handles(module, function, at) && !is_direct(module, function, at))
            return true;
        bool passes = instruction->op == IR_CALL || instruction->op == IR_RETURN ||
                      instruction->op == IR_STORE;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue operand = ir_operand(function, at, i);
            if ((passes || ir_is_constant(operand)) && has_handles(module, function, operand))
                return true;
        }
    }
    return false;
}

void opt_resolve_handles(Optimiser *optimiser, IrFunction *function) {
    if (!has_loose_handles(optimiser->module, function))
        return;
    opt_remove_dead_code(optimiser, function);
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Resolver resolver = {.optimiser = optimiser,
                         .function = function,
                         .classes = NEW_ARRAY(scratch, Class, function->code.count)};
    const Outline *outline = opt_outline(optimiser->job, function);
    for (IrValue at = 1; at < function->code.count; at++)
        classify(&resolver, outline, at);
    for (IrValue at = 1; at < function->code.count; at++)
        check_uses(&resolver, at);
    if (!resolver.has_failed)
        rewrite(&resolver, function);
    arena_rewind(scratch, mark);
}

// Tells a debugger the values of variables.
//
// RenderDoc does not follow the flow of control. At an instruction it shows, for each variable, the
// last DebugValue before it in the module that was in a scope around it. So every DebugValue is put
// in its variable's own scope, and the region after another starts by taking back what that said.
#include "spirv/write/debug.h"

static const IrDebugVariable *variable_at(const Writer *writer, uint32_t number) {
    return &writer->module->debug.variables.items[number];
}

static SpirvId declare_local(Writer *writer, const IrDebugVariable *variable, SpirvId scope,
                             uint32_t flags) {
    uint32_t base = PUSH(writer, spirv_debug_name(writer, variable->name));
    spirv_push(writer, spirv_debug_type(writer, variable->type));
    spirv_push_position(writer, variable->loc);
    spirv_push(writer, scope);
    spirv_push(writer, spirv_debug_number(writer, flags));
    if (variable->argument)
        spirv_push(writer, spirv_debug_number(writer, variable->argument));
    return spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugLocalVariable, base);
}

static SpirvId variable_id(Writer *writer, uint32_t number) {
    while (variable_at(writer, number)->whole)
        number = variable_at(writer, number)->whole - 1;
    const IrDebugVariable *variable = variable_at(writer, number);
    SpirvId *id = &writer->debug->variables[number].id;
    if (!*id)
        *id = declare_local(writer, variable, spirv_debug_scope(writer, variable->scope),
                            SpvDebugInfoFlagsFlagIsLocalMask);
    return *id;
}

static void push_indices(Writer *writer, const IrDebugVariable *part) {
    if (!part->whole)
        return;
    push_indices(writer, variable_at(writer, part->whole - 1));
    spirv_push(writer, spirv_u32(writer, part->index));
}

// `value` is 0 if it is not known.
static void put_value(Writer *writer, SpvShaderDebugInfoInstruction instruction, SpirvId variable,
                      SpirvId value, const IrDebugVariable *part) {
    DebugWriter *debug = writer->debug;
    if (!debug->expression) {
        debug->expression = spirv_declare_debug(writer, SpvDebugExpression, NULL, 0);
        debug->unknown = spirv_declare_debug(writer, SpvDebugInfoNone, NULL, 0);
    }
    uint32_t base = PUSH(writer, variable, value ? value : debug->unknown, debug->expression);
    push_indices(writer, part);
    spirv_put_debug(writer, SECTION_CODE, 0, instruction, base);
}

// A debugger stops at a DebugValue. This one's variable is in a scope that no code is in.
static void put_stop(Writer *writer) {
    DebugWriter *debug = writer->debug;
    IrDebugVariable nothing = {.type = ir_scalar_type(writer->module, IR_BOOL),
                               .loc = writer->function->loc};
    if (!debug->stop) {
        uint32_t base = writer->stack.count;
        spirv_push_position(writer, nothing.loc);
        spirv_push(writer, debug->function);
        SpirvId scope =
            spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugLexicalBlock, base);
        debug->stop = declare_local(writer, &nothing, scope, SpvDebugInfoFlagsFlagArtificialMask);
    }
    spirv_debug_locate(writer);
    put_value(writer, SpvDebugValue, debug->stop, 0, &nothing);
}

// Whether a constant of the type needs no capability, and is not too long to be worth writing.
static bool is_plain(const IrType *type, int *budget) {
    if (ir_is_numeric(type))
        return (type->scalar == IR_BOOL || ir_scalar_bits(type->scalar) == 32) && --*budget >= 0;
    bool holds = ir_is_aggregate(type) && type->count > 0 && !type->count_constant;
    for (uint32_t i = 0; i < type->count && holds; i++)
        holds = is_plain(ir_part_type(type, i), budget) &&
                (type->kind != IR_TYPE_STRUCT || type->members[i].decorations.count == 0);
    return holds;
}

// The value's id, if it has one or can get one without new code, capabilities or interface.
static SpirvId free_id(Writer *writer, IrValue value) {
    int budget = 64;
    if (ir_is_instruction(value))
        return writer->position < writer->values[value].valid_until ? writer->values[value].id : 0;
    if (!ir_is_constant(value) || ir_is_undefined(writer->module, value))
        return 0;
    const IrConstant *constant = ir_constant(writer->module, value);
    bool is_fixed = constant->kind == IR_CONSTANT_SCALAR ||
                    constant->kind == IR_CONSTANT_COMPOSITE || constant->kind == IR_CONSTANT_ZERO;
    return is_fixed && is_plain(constant->type, &budget) ? spirv_constant_id(writer, value) : 0;
}

static void put_note(Writer *writer, DebugNote note, SourceLoc line) {
    IrOp op = ir_op_of(writer->function, note.value);
    const IrType *type =
        note.value ? ir_value_type(writer->module, writer->function, note.value) : NULL;
    bool is_memory = type && type->kind == IR_TYPE_POINTER;
    bool is_declared = is_memory && (op == IR_VARIABLE || op == IR_ARGUMENT);
    SpirvId value = is_memory == is_declared ? free_id(writer, note.value) : 0;
    spirv_debug_move(writer, line, note.home);
    put_value(writer, is_declared ? SpvDebugDeclare : SpvDebugValue,
              variable_id(writer, note.variable), value, variable_at(writer, note.variable));
}

static void change(Writer *writer, uint32_t variable, IrValue value, IrDebugLocation home) {
    DebugWriter *debug = writer->debug;
    DebugNote *latest = &debug->variables[variable].latest;
    if (latest->home.scope) // what a variable shows before its first value does not matter
        vec_push(writer->arena, &debug->replaced, *latest);
    *latest = (DebugNote){variable, value, home, writer->position};
    put_note(writer, *latest, writer->loc);
}

void spirv_debug_value(Writer *writer) {
    DebugWriter *debug = writer->debug;
    uint32_t number = writer->instruction->imm;
    if (!debug->set)
        return;
    spirv_debug_follow_regions(writer);
    // A debugger stops on a line before it runs, so the stop must come before the new value.
    SourcePosition position = source_position(&writer->job->sources, writer->loc);
    if (position.file && (debug->block != writer->block || position.line != debug->line ||
                          position.path != debug->path))
        put_stop(writer);
    if (number == IR_DEBUG_STOP)
        return;
    IrDebugLocation home = ir_home_of_note(writer->module, number, writer->loc);
    if (!home.scope)
        return;
    DebugNote *own = &debug->variables[number].latest;
    for (Ordinal whole = variable_at(writer, number)->whole; whole;
         whole = variable_at(writer, whole - 1)->whole) {
        DebugNote *latest = &debug->variables[whole - 1].latest;
        if (latest->position > own->position) // which has outdated the part's
            own->value = IR_NONE;
        // RenderDoc would show the whole's old value beside the part's new one.
        if (latest->value)
            change(writer, whole - 1, IR_NONE, home);
        latest->variable = whole - 1;
        latest->home = home;
    }
    IrValue value = writer->operands[0];
    change(writer, number, ir_is_undefined(writer->module, value) ? IR_NONE : value, home);
}

// Says again what held before the notes from `first` on. What was not known comes first, since it
// may be a whole whose parts were.
static void take_back(Writer *writer, uint32_t first) {
    DebugWriter *debug = writer->debug;
    uint32_t count = debug->replaced.count, round = ++debug->round;
    while (debug->replaced.count > first) {
        DebugNote old = vec_pop(&debug->replaced);
        if (ir_is_instruction(old.value) && debug->has_ended[debug->regions[old.value]])
            old.value = IR_NONE;
        debug->variables[old.variable].latest = old;
    }
    for (int is_known = 0; is_known <= 1; is_known++) {
        for (uint32_t i = first; i < count; i++) {
            DebugVariable *variable = &debug->variables[debug->replaced.items[i].variable];
            if (variable->round == round || (variable->latest.value != IR_NONE) != is_known)
                continue;
            variable->round = round;
            put_note(writer, variable->latest, 0);
        }
    }
}

void spirv_debug_follow_regions(Writer *writer) {
    DebugWriter *debug = writer->debug;
    uint32_t first = debug->replaced.count;
    for (; debug->followed < writer->position && debug->followed < writer->function->code.count;
         debug->followed++) {
        IrOp op = writer->function->code.items[debug->followed].op;
        if (debug->constructs.count > 0)
            debug->regions[debug->followed] = vec_last(&debug->constructs).region;
        if (ir_op_effects(op) & IR_EFFECT_OPENS) {
            vec_push(writer->arena, &debug->constructs, (DebugConstruct){first, debug->followed});
        } else if (ir_op_is(op, IR_CLASS_BRACKET)) {
            DebugConstruct *construct = &vec_last(&debug->constructs);
            debug->has_ended[construct->region] = true;
            construct->region = debug->followed;
            if (op == IR_ELSE || op == IR_CASE)
                first = min_u32(first, construct->replaced_count);
            debug->constructs.count -= op == IR_END;
        }
    }
    if (first < debug->replaced.count)
        take_back(writer, first);
}

void spirv_debug_global(Writer *writer, const IrGlobal *global, SpirvId id) {
    if (!writer->debug->set || !global->name || global->space == IR_SPACE_INPUT ||
        global->space == IR_SPACE_OUTPUT)
        return;
    SpirvId name = spirv_debug_name(writer, global->name);
    uint32_t base =
        spirv_push_all(writer, WORDS(writer, name, spirv_debug_type(writer, global->type)));
    spirv_push_position(writer, global->loc);
    spirv_push_all(writer,
                   WORDS(writer, writer->debug->unit, name, id,
                         spirv_debug_number(writer, SpvDebugInfoFlagsFlagIsDefinitionMask)));
    spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugGlobalVariable, base);
}

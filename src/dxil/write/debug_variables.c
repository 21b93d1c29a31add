// Puts the notes of variables among a function's instructions, as calls of LLVM's intrinsics.
#include "dxil/write/debug.h"

typedef struct Code {
    Words instructions;
    VEC(BcDebugLocation) locations;
    Map described; // from a value to the argument that stands for it
} Code;

static BcValue new_metadata(Describer *d, uint32_t number, bool is_local) {
    BcValue argument = bc_new_value(d->module, BC_METADATA,
                                    bc_simple_type(d->module, BC_TYPE_METADATA, 0), NULL, 0);
    bc_info(d->module, argument)->imm = number;
    bc_info(d->module, argument)->detail = is_local;
    return argument;
}

static BcValue as_metadata(Describer *d, BcSymbol *function, Code *code, BcValue value) {
    if (!map_get(&code->described, value)) {
        BcOp op = bc_info(d->module, value)->op;
        bool is_local = !bc_is_constant(op) && !bc_is_symbol(op);
        uint32_t number = is_local ? function->described.count : bc_value_node(d->module, value);
        if (is_local)
            vec_push(d->w->arena, &function->described, value);
        map_put(d->w->arena, &code->described, value, new_metadata(d, number, is_local));
    }
    return map_get(&code->described, value);
}

static BcValue intrinsic(Describer *d, bool is_memory) {
    if (d->intrinsics[is_memory])
        return d->intrinsics[is_memory];
    const BcType *metadata = bc_simple_type(d->module, BC_TYPE_METADATA, 0);
    const BcType *parameters[] = {metadata, is_memory ? metadata : d->w->scalar_types[IR_U64],
                                  metadata, metadata};
    const BcType *type =
        bc_function_type(d->module, d->w->void_type, parameters, is_memory ? 3 : 4);
    Atom name =
        atom_intern(&d->w->job->atoms, is_memory ? STR("llvm.dbg.declare") : STR("llvm.dbg.value"));
    BcSymbol *symbol = bc_new_symbol(d->module, name, type, BC_SPACE_DEFAULT);
    BcAttribute attributes[] = {{.slot = BC_FUNCTION_SLOT, .kind = BC_ATTRIBUTE_NO_UNWIND},
                                {.slot = BC_FUNCTION_SLOT, .kind = BC_ATTRIBUTE_READ_NONE}};
    symbol->attributes = bc_attribute_set(d->module, attributes, COUNT_OF(attributes));
    return d->intrinsics[is_memory] = symbol->value;
}

static BcNode variable_node(Describer *d, uint32_t number) {
    const IrDebugVariable *variable = &d->w->ir->debug.variables.items[number];
    if (d->variables[number])
        return d->variables[number];
    SourcePosition position = source_position(&d->w->job->sources, variable->loc);
    BcNode scope = dxil_debug_scope(d, variable->scope),
           name = dxil_name_node(d->w, variable->name);
    BcNode file = dxil_debug_file(d, position), type = dxil_debug_type(d, variable->declared);
    return d->variables[number] = BC_DEBUG_NODE(
               d->module, Variable, .tag = variable->argument ? BC_TAG_ARGUMENT : BC_TAG_LOCAL,
               .scope = scope, .name = name, .file = file, .line = position.line, .type = type,
               .argument = variable->argument);
}

// Moves `*number` from a part to its variable, and says which bits of that the part is.
static BcNode piece_node(Describer *d, uint32_t *number) {
    enum { BIT_PIECE = 0x9D };
    const IrDebugVariable *all = d->w->ir->debug.variables.items;
    uint32_t offset = 0, size = dxil_debug_extent(d, all[*number].type).size;
    for (; all[*number].whole; *number = all[*number].whole - 1)
        offset += dxil_debug_offset(d, all[all[*number].whole - 1].type, all[*number].index);
    if (size == dxil_debug_extent(d, all[*number].type).size)
        size = 0;
    uint64_t key = (uint64_t)offset << 32 | size;
    if (!map_get(&d->expressions, key))
        map_put(d->w->arena, &d->expressions, key,
                size == 0 ? BC_DEBUG_NODE(d->module, Expression, .is_distinct = false)
                          : BC_DEBUG_NODE(d->module, Piece, .operation = BIT_PIECE,
                                          .offset = offset, .size = size));
    return map_get(&d->expressions, key);
}

static void add_note(Describer *d, BcSymbol *function, Code *code, const Note *note) {
    Writer *w = d->w;
    const IrType *type = w->ir->debug.variables.items[note->variable].type;
    IrDebugLocation home = ir_home_of_note(w->ir, note->variable, note->loc);
    bool is_memory = note->value && dxil_type_of(w, note->value)->kind == BC_TYPE_POINTER;
    if (!home.scope || (!is_memory && type->kind != IR_TYPE_SCALAR))
        return;
    uint32_t number = note->variable;
    BcValue value =
        note->value
            ? note->value
            : bc_undef(d->module, w->scalar_types[type->scalar == IR_BOOL ? IR_U32 : type->scalar]);
    BcValue operands[5] = {intrinsic(d, is_memory)}, *next = operands + 1;
    *next++ = as_metadata(d, function, code, value);
    if (!is_memory)
        *next++ = bc_constant(d->module, w->scalar_types[IR_U64], 0);
    BcNode piece = piece_node(d, &number);
    *next++ = new_metadata(d, variable_node(d, number), false);
    *next++ = new_metadata(d, piece, false);
    BcValue call =
        bc_new_value(d->module, BC_CALL, w->void_type, operands, (uint32_t)(next - operands));
    vec_push(w->arena, &code->instructions, call);
    BcDebugLocation location =
        dxil_debug_location(d, w->ir->debug.variables.items[number].loc, home);
    vec_push(w->arena, &code->locations, location);
}

void dxil_debug_code(Describer *d, BcSymbol *function, const Map *first_notes) {
    Writer *w = d->w;
    Code code = {0};
    SourceLoc loc = w->function->loc;
    BcDebugLocation location = dxil_debug_location(d, loc, (IrDebugLocation){0});
    for (uint32_t i = 0; i < function->code.count; i++) {
        BcValue value = function->code.items[i];
        for (Ordinal note = map_get(first_notes, value);
             note && note <= w->notes.count && vec_nth(&w->notes, note).before == value; note++)
            add_note(d, function, &code, &vec_nth(&w->notes, note));
        SourceLoc own = bc_info(d->module, value)->loc;
        if (own != 0 && own != loc)
            location = dxil_debug_location(d, loc = own, ir_debug_location(w->ir, own));
        vec_push(w->arena, &code.instructions, value);
        vec_push(w->arena, &code.locations, location);
    }
    function->code = code.instructions;
    function->locations = code.locations.items;
}

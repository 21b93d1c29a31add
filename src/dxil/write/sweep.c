// Drops the instructions whose results nothing needs, which are mostly unused lanes.
//
// Marking starts from what has an effect. A store to a variable of the shader's own has one only
// once something that is needed reads the variable.
#include "dxil/write/writer.h"

typedef struct Store {
    BcValue instruction;
    uint32_t earlier; // the variable's store before this one, plus one
} Store;

typedef struct Sweeper {
    BcModule *module;
    Arena *scratch;
    Words pending;
    VEC(Store) stores;
    Map last_stores; // from a variable to an index in `stores`, plus one
} Sweeper;

static void need(Sweeper *s, BcValue value) {
    BcValueInfo *info = bc_info(s->module, value);
    if (info->mark)
        return;
    info->mark = 1;
    if (info->op >= BC_CONSTANT_CAST && info->op != BC_LABEL)
        vec_push(s->scratch, &s->pending, value);
}

// A loop's phi for a lane that the loop does not change is its initial value.
static BcValue see_through(const BcModule *module, BcValue value) {
    for (;;) {
        const BcValueInfo *info = bc_info(module, value);
        if (info->op != BC_PHI)
            return value;
        const BcValue *operands = bc_operands(module, info);
        if (info->operand_count > 4 || (info->operand_count == 4 && operands[2] != value))
            return value;
        value = operands[0];
    }
}

// Where ways meet with one value between them, `see_through` is then able to skip the phi.
static void simplify_phi(const BcModule *module, BcValue phi) {
    BcValueInfo *info = bc_info(module, phi);
    const BcValue *operands = bc_operands(module, info);
    BcValue first = see_through(module, operands[0]);
    for (uint32_t i = 2; i < info->operand_count; i += 2)
        if (see_through(module, operands[i]) != first)
            return;
    if (bc_info(module, first)->op != BC_UNDEF)
        info->operand_count = 2;
}

static bool has_effect(const BcModule *module, BcValue value) {
    BcOp op = bc_info(module, value)->op;
    if (op != BC_CALL)
        return op == BC_LABEL || op >= BC_STORE;
    DxilOp operation = dxil_op_of(module, value);
    return operation == DXIL_NO_OP || (dxil_class_of(operation)->effect >= DXIL_EFFECT_WRITES &&
                                       operation != DXIL_ALLOCATE_RAY_QUERY);
}

static void find_roots(Sweeper *s, const Words *code) {
    for (uint32_t i = 0; i < code->count; i++) {
        BcValue value = code->items[i];
        if (bc_info(s->module, value)->op == BC_PHI)
            simplify_phi(s->module, value);
        if (!has_effect(s->module, value))
            continue;
        BcValue root = bc_info(s->module, value)->op == BC_STORE
                           ? bc_root_pointer(s->module, bc_operand(s->module, value, 0))
                           : 0;
        const BcValueInfo *info = bc_info(s->module, root);
        if (info->op != BC_ALLOCA &&
            (info->op != BC_VARIABLE || info->type->count == BC_SPACE_GROUP_SHARED)) {
            need(s, value);
            continue;
        }
        vec_push(s->scratch, &s->stores, (Store){value, map_get(&s->last_stores, root)});
        map_put(s->scratch, &s->last_stores, root, s->stores.count);
    }
}

static void follow(Sweeper *s, BcValue value) {
    const BcValueInfo *info = bc_info(s->module, value);
    BcValue *operands = bc_operands(s->module, info);
    for (uint32_t i = 0; i < info->operand_count; i++) {
        BcValue operand = see_through(s->module, operands[i]);
        if (operand != operands[i] && info->op != BC_PHI &&
            bc_info(s->module, operand)->op == BC_UNDEF)
            operand = operands[i];
        operands[i] = operand;
        need(s, operand);
    }
    if (info->op == BC_ALLOCA || info->op == BC_VARIABLE)
        for (uint32_t at = map_get(&s->last_stores, value); at;
             at = s->stores.items[at - 1].earlier)
            need(s, s->stores.items[at - 1].instruction);
    // The mark of a call also says which members of its result are read.
    if (info->op == BC_EXTRACT_VALUE)
        bc_info(s->module, operands[0])->mark |= 2U << info->imm;
}

// Translators cannot take a load of which only the status is read, so its first lane stays too.
static bool accompanies_status(const BcModule *module, const BcValueInfo *info) {
    enum { ONLY_STATUS = 1 | 2 << 4 };
    return info->op == BC_EXTRACT_VALUE && info->imm == 0 &&
           bc_info(module, bc_operands(module, info)[0])->mark == ONLY_STATUS &&
           dxil_class_of(dxil_op_of(module, bc_operands(module, info)[0]))->signature[0] == 'R';
}

static void compact(Writer *w, BcSymbol *function) {
    BcSymbol old = *function;
    uint32_t next_hint = 0;
    function->code.count = 0;
    memset(&function->attachments, 0, sizeof function->attachments);
    for (uint32_t i = 0; i < old.code.count; i++) {
        BcValue value = old.code.items[i];
        BcValueInfo info = *bc_info(w->module, value);
        bool has_hint = next_hint < old.attachments.count &&
                        old.attachments.items[next_hint].instruction == value;
        next_hint += has_hint;
        if (!info.mark && !accompanies_status(w->module, &info))
            continue;
        function->code.items[function->code.count++] = value;
        if (has_hint)
            vec_push(w->arena, &function->attachments, old.attachments.items[next_hint - 1]);
        if (info.flags & BC_FLAG_PRECISE) {
            BcAttachment precise = {value, atom_intern(&w->job->atoms, STR("dx.precise")),
                                    bc_tuple(w->module, BC_LIST(dxil_number_node(w, 1)))};
            vec_push(w->arena, &function->attachments, precise);
        }
        // A raw load fetches only what is read.
        if (info.op == BC_CALL && info.mark >> 1 & 0xF &&
            dxil_op_of(w->module, value) == DXIL_RAW_BUFFER_LOAD) {
            enum { MASK_OPERAND = 5 };
            BcValue mask = dxil_byte(w, info.mark >> 1 & 0xF);
            bc_operands(w->module, &info)[MASK_OPERAND] = mask;
        }
    }
}

void dxil_sweep(Writer *w) {
    BcModule *module = w->module;
    Sweeper sweeper = {.module = module, .scratch = &w->job->scratch};
    ArenaMark mark = arena_mark(sweeper.scratch);
    for (uint32_t i = 0; i < module->values.count; i++)
        module->values.items[i].mark = 0;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        find_roots(&sweeper, &module->symbols.items[i]->code);
    while (sweeper.pending.count > 0)
        follow(&sweeper, vec_pop(&sweeper.pending));
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        BcSymbol *symbol = module->symbols.items[i];
        if (symbol->code.count > 0) {
            compact(w, symbol);
            dxil_remove_empty_blocks(w, symbol);
        } else if (!bc_info(module, symbol->value)->mark) {
            symbol->is_unused = true;
        }
    }
    arena_rewind(sweeper.scratch, mark);
}

// Turns the rows of operations.def into names, types and declarations.
#include "dxil/bitcode/operations.h"

enum {
#define CLASS(id, name, signature, effect, parameters) CLASS_##id,
#include "dxil/bitcode/operations.def"
#undef CLASS
};

static const DxilClass classes[] = {
#define CLASS(id, name, signature, effect, parameters) \
    {name, signature, parameters, DXIL_EFFECT_##effect},
#include "dxil/bitcode/operations.def"
#undef CLASS
};

static const DxilOperation operations[DXIL_OP_LIMIT] = {
#define OPERATION(id, opcode, name, class_id, overloads, model, stages, properties) \
    [opcode] = {name, overloads, CLASS_##class_id, model, DXIL_IN_##stages, properties},
#include "dxil/bitcode/operations.def"
#undef OPERATION
};

static const struct ScalarLetter {
    char letter;
    uint8_t kind, bits;
    char suffix[4];
} scalar_letters[] = {
    {'i', BC_TYPE_INTEGER, 32, "i32"}, {'f', BC_TYPE_FLOAT, 32, "f32"},
    {'b', BC_TYPE_INTEGER, 8, "i8"},   {'p', BC_TYPE_INTEGER, 1, "i1"},
    {'w', BC_TYPE_INTEGER, 16, "i16"}, {'l', BC_TYPE_INTEGER, 64, "i64"},
    {'h', BC_TYPE_FLOAT, 16, "f16"},   {'d', BC_TYPE_FLOAT, 64, "f64"},
    {'v', BC_TYPE_VOID, 0, ""},
};

// The name of one that holds the overload ends with its suffix. `*` is a pointer to i8.
static const struct StructLetter {
    char letter;
    const char *name, *members;
} struct_letters[] = {
    {'H', "dx.types.Handle", "*"},
    {'R', "dx.types.ResRet.", "ooooi"},
    {'C', "dx.types.CBufRet.", "oooo"},
    {'B', "dx.types.ResBind", "iiib"},
    {'P', "dx.types.ResourceProperties", "ii"},
    {'D', "dx.types.Dimensions", "iiii"},
    {'S', "dx.types.SamplePos", "ff"},
    {'F', "dx.types.fouri32", "iiii"},
    {'G', "dx.types.four", "oooo"},
    {'W', "dx.types.splitdouble", "ii"},
    {'T', "dx.types.twoi32", "ii"},
    {'K', "dx.types.i32c", "ip"},
    {'O', "dx.types.HitObject", "*"},
};

const DxilOperation *dxil_operation(uint64_t opcode) {
    return opcode < DXIL_OP_LIMIT && operations[opcode].name ? &operations[opcode] : NULL;
}

const DxilClass *dxil_class_of(DxilOp op) {
    return &classes[operations[op].class_index];
}

bool dxil_op_has(DxilOp op, uint32_t properties) {
    return (operations[op].properties & properties) != 0;
}

uint32_t dxil_offset_argument(DxilOp op) {
    return dxil_op_has(op, DXIL_SAMPLES) ? 6 : op == DXIL_TEXTURE_LOAD ? 5 : 0;
}

static const struct ScalarLetter *find_scalar(const BcType *type) {
    for (size_t i = 0; i < COUNT_OF(scalar_letters); i++)
        if (scalar_letters[i].kind == type->kind && scalar_letters[i].bits == type->count)
            return &scalar_letters[i];
    return NULL;
}

static const char *suffix_of(const BcModule *module, const BcType *overload) {
    const struct ScalarLetter *scalar = find_scalar(bc_lane_type(overload));
    if (scalar && overload->kind == BC_TYPE_VECTOR)
        return str_format(module->arena, "v%u%s", overload->count, scalar->suffix);
    if (scalar)
        return scalar->suffix;
    const BcType *named = overload->kind == BC_TYPE_POINTER ? overload->element : overload;
    return atom_text(&module->job->atoms, named->name);
}

static const BcType *struct_type(BcModule *module, const struct StructLetter *row,
                                 const BcType *overload) {
    const char *letters = row->members;
    Text name = {.arena = &module->job->scratch};
    ArenaMark mark = arena_mark(name.arena);
    text_puts(&name, row->name);
    if (letters[0] == 'o')
        text_puts(&name, suffix_of(module, overload));
    if (row->letter == 'R' && overload->kind == BC_TYPE_VECTOR)
        letters = "oi";
    // A constant buffer's row is 16 bytes, whatever it holds.
    if (row->letter == 'C' && overload->size == 8)
        letters = "oo";
    if (row->letter == 'C' && overload->size == 2) {
        letters = "oooooooo";
        text_puts(&name, ".8");
    }
    const BcType *members[8];
    uint32_t count = 0;
    for (; letters[count]; count++)
        members[count] = dxil_letter_type(module, letters[count], overload);
    const BcType *type = bc_struct_type(module, text_finish(&name), members, count);
    arena_rewind(name.arena, mark);
    return type;
}

static const BcType *make_letter_type(BcModule *module, char letter, const BcType *overload) {
    for (size_t i = 0; i < COUNT_OF(scalar_letters); i++)
        if (scalar_letters[i].letter == letter)
            return bc_simple_type(module, scalar_letters[i].kind, scalar_letters[i].bits);
    for (size_t i = 0; i < COUNT_OF(struct_letters); i++)
        if (struct_letters[i].letter == letter)
            return struct_type(module, &struct_letters[i], overload);
    return bc_pointer_type(module, dxil_letter_type(module, 'b', NULL), BC_SPACE_DEFAULT);
}

static bool is_overloaded_struct(char letter) {
    return letter == 'R' || letter == 'C' || letter == 'G';
}

const BcType *dxil_letter_type(BcModule *module, char letter, const BcType *overload) {
    const BcType **known = &module->letter_types[(uint8_t)letter];
    if (*known)
        return *known;
    if (letter == 'o' || letter == 'e')
        return letter == 'o' ? overload : bc_lane_type(overload);
    if (letter == 'q' || letter == 'j')
        return bc_shaped_like(
            module, bc_simple_type(module, BC_TYPE_INTEGER, letter == 'q' ? 1 : 32), overload);
    const BcType *type = make_letter_type(module, letter, overload);
    return is_overloaded_struct(letter) ? type : (*known = type);
}

bool dxil_has_overload(DxilOp op, const BcType *overload) {
    const char *letters = operations[op].overloads;
    if (!overload)
        return letters[0] == '\0';
    const struct ScalarLetter *scalar = find_scalar(bc_lane_type(overload));
    return strchr(letters, scalar ? scalar->letter : 'u') != NULL &&
           (overload->kind != BC_TYPE_VECTOR || strchr(letters, '<') != NULL);
}

const BcType *dxil_function_type(BcModule *module, DxilOp op, const BcType *overload) {
    enum { MAX_PARAMETERS = 20 };
    const char *signature = dxil_class_of(op)->signature;
    const BcType *parameters[MAX_PARAMETERS] = {dxil_letter_type(module, 'i', NULL)};
    uint32_t count = 1;
    for (; signature[count]; count++)
        parameters[count] = count > 1 && signature[count] == signature[count - 1]
                                ? parameters[count - 1]
                                : dxil_letter_type(module, signature[count], overload);
    return bc_function_type(module, dxil_letter_type(module, signature[0], overload), parameters,
                            count);
}

Atom dxil_function_name(BcModule *module, DxilOp op, const BcType *overload) {
    Text name = {.arena = &module->job->scratch};
    ArenaMark mark = arena_mark(name.arena);
    text_puts(&name, "dx.op.");
    text_puts(&name, dxil_class_of(op)->name);
    if (overload) {
        text_putc(&name, '.');
        text_puts(&name, suffix_of(module, overload));
    }
    Atom atom = atom_intern(&module->job->atoms, text_finish(&name));
    arena_rewind(name.arena, mark);
    return atom;
}

BcValue dxil_declare(BcModule *module, DxilOp op, const BcType *overload) {
    static const uint8_t effect_attributes[] = {[DXIL_EFFECT_PURE] = BC_ATTRIBUTE_READ_NONE,
                                                [DXIL_EFFECT_READS] = BC_ATTRIBUTE_READ_ONLY,
                                                [DXIL_EFFECT_SYNCHRONISES] =
                                                    BC_ATTRIBUTE_NO_DUPLICATE,
                                                [DXIL_EFFECT_ENDS] = BC_ATTRIBUTE_NO_RETURN};
    BcSymbol *symbol = bc_new_symbol(module, dxil_function_name(module, op, overload),
                                     dxil_function_type(module, op, overload), BC_SPACE_DEFAULT);
    const BcAttribute attributes[] = {
        {.slot = BC_FUNCTION_SLOT, .kind = BC_ATTRIBUTE_NO_UNWIND},
        {.slot = BC_FUNCTION_SLOT, .kind = effect_attributes[dxil_class_of(op)->effect]}};
    symbol->attributes = bc_attribute_set(module, attributes, attributes[1].kind ? 2 : 1);
    bc_info(module, symbol->value)->detail = 1;
    return symbol->value;
}

bool dxil_is_operation_function(const BcModule *module, BcValue function) {
    const BcValueInfo *info = bc_info(module, function);
    return info->op == BC_FUNCTION && info->detail != 0;
}

DxilOp dxil_op_of(const BcModule *module, BcValue value) {
    const BcValueInfo *info = bc_info(module, value);
    if (info->op != BC_CALL || info->operand_count < 2)
        return DXIL_NO_OP;
    const BcValue *operands = bc_operands(module, info);
    const BcValueInfo *opcode = bc_info(module, operands[1]);
    bool is_known = dxil_is_operation_function(module, operands[0]) && opcode->op == BC_INTEGER &&
                    dxil_operation(opcode->bits);
    return is_known ? (DxilOp)opcode->bits : DXIL_NO_OP;
}

const BcType *dxil_overload_of(BcModule *module, BcValue call) {
    DxilOp op = dxil_op_of(module, call);
    const char *signature = dxil_class_of(op)->signature, *at = strchr(signature, 'o');
    const BcType *type = bc_info(module, bc_operand(module, call, 0))->type->element;
    if (at && (size_t)(at - signature) < type->count)
        return at == signature ? type->element : type->members[at - signature];
    if (is_overloaded_struct(signature[0]) && type->element->kind == BC_TYPE_STRUCT &&
        type->element->count > 0)
        return type->element->members[0];
    return operations[op].overloads[0] ? dxil_letter_type(module, operations[op].overloads[0], NULL)
                                       : NULL;
}

void dxil_comment_call(Text *out, const BcModule *module, BcValue call) {
    DxilOp op = dxil_op_of(module, call);
    if (op != DXIL_NO_OP)
        text_format(out, "  ; %s(%s)", operations[op].name, dxil_class_of(op)->parameters);
}

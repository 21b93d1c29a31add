// The names that a DXIL library exports and imports. To link with dxc's libraries they must be
// dxc's, which are those of Microsoft's C++ ABI with a few more types.
#include "hlsl/lower/entry.h"

// The first ten names, and the first ten parameter types, are later spelt as one digit.
enum { MAX_REFERENCES = 10 };

typedef struct Mangler {
    Lowering *l;
    Text text;
    Str names[MAX_REFERENCES];
    uint32_t name_count;
} Mangler;

static const char *const scalar_codes[SCALAR_COUNT] = {
    [SCALAR_BOOL] = "_N",
    [SCALAR_LITERAL_INT] = "H",
    [SCALAR_MIN12INT] = "$min12i@",
    [SCALAR_MIN16INT] = "$min16i@",
    [SCALAR_MIN16UINT] = "$min16ui@",
    [SCALAR_NATIVE_MIN12INT] = "$min12i@",
    [SCALAR_NATIVE_MIN16INT] = "$min16i@",
    [SCALAR_NATIVE_MIN16UINT] = "$min16ui@",
    [SCALAR_INT16] = "F",
    [SCALAR_UINT16] = "G",
    [SCALAR_INT] = "H",
    [SCALAR_UINT] = "I",
    [SCALAR_INT8_PACKED] = "$i8_4pk@",
    [SCALAR_UINT8_PACKED] = "$ui8_4pk@",
    [SCALAR_INT64] = "_J",
    [SCALAR_UINT64] = "_K",
    [SCALAR_LITERAL_FLOAT] = "M",
    [SCALAR_MIN10FLOAT] = "$min10f@",
    [SCALAR_MIN16FLOAT] = "$min16f@",
    [SCALAR_NATIVE_MIN10FLOAT] = "$min10f@",
    [SCALAR_NATIVE_MIN16FLOAT] = "$min16f@",
    [SCALAR_FLOAT16] = "$f16@",
    [SCALAR_HALF] = "$halff@",
    [SCALAR_FLOAT] = "M",
    [SCALAR_DOUBLE] = "N",
};

static void put_type(Mangler *m, const Type *type);

// 1 to 10 are a digit; other numbers are hexadecimal, in the letters A to P.
static void put_number(Mangler *m, int64_t number) {
    uint64_t size = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    if (number < 0)
        text_putc(&m->text, '?');
    if (size >= 1 && size <= 10) {
        text_putc(&m->text, (char)('0' + size - 1));
        return;
    }
    for (int shift = 60; shift >= 0; shift -= 4)
        if (shift == 0 || size >> shift != 0)
            text_putc(&m->text, (char)('A' + (size >> shift & 0xF)));
    text_putc(&m->text, '@');
}

static void put_name(Mangler *m, Str name) {
    for (uint32_t i = 0; i < m->name_count; i++) {
        if (str_equal(m->names[i], name)) {
            text_putc(&m->text, (char)('0' + i));
            return;
        }
    }
    if (m->name_count < MAX_REFERENCES)
        m->names[m->name_count++] = name;
    text_append(&m->text, name);
    text_putc(&m->text, '@');
}

// A template's instance is spelt apart, with references of its own, and then counts as one name.
static void put_instance(Mangler *m, const char *name, const TemplateArgument *arguments,
                         uint32_t count) {
    Mangler inner = {.l = m->l, .text = {.arena = m->text.arena}};
    text_puts(&inner.text, "?$");
    put_name(&inner, str_of(name));
    for (uint32_t i = 0; i < count; i++) {
        text_puts(&inner.text, arguments[i].is_value                   ? "$0"
                               : arguments[i].type->kind == TYPE_ARRAY ? "$$B"
                                                                       : "");
        if (arguments[i].is_value)
            put_number(&inner, (int64_t)arguments[i].value);
        else
            put_type(&inner, arguments[i].type);
    }
    put_name(m, text_finish(&inner.text));
}

static void put_scopes(Mangler *m, const Scope *scope, unsigned first) {
    for (Atom name; (name = scope_qualifier(scope, first++)) != 0;)
        put_name(m, atom_str(&m->l->job->atoms, name));
    text_putc(&m->text, '@');
}

static void put_record(Mangler *m, const Type *type) {
    const Record *record = type->record;
    text_puts(&m->text, type->kind == TYPE_ENUM ? "W4" : record->is_class ? "V" : "U");
    if (record->template != NULL)
        put_instance(m, name_of(m->l, record->name), record->arguments.items,
                     record->arguments.count);
    else
        put_name(m, record->name != 0 ? atom_str(&m->l->job->atoms, record->name)
                                      : STR("<unnamed-tag>"));
    put_scopes(m, record->scope, scope_qualifier(record->scope, 0) == record->name);
}

static void put_built_in(Mangler *m, const Type *type) {
    bool is_object = type->kind == TYPE_OBJECT;
    TemplateArgument arguments[] = {
        {.type = is_object ? type->element : type_scalar(m->l->types, type->scalar)},
        {.is_value = true,
         .value = is_object                   ? type->count
                  : type->kind == TYPE_MATRIX ? type->rows
                                              : type->columns},
        {.is_value = true, .value = type->columns}};
    bool has_number =
        !is_object || type_is_patch(type) || (type->object->flags & IR_RESOURCE_MULTISAMPLED);
    text_putc(&m->text, arguments[0].type != NULL ? 'V' : 'U');
    if (arguments[0].type == NULL)
        put_name(m, str_of(type->object->name));
    else
        put_instance(m,
                     is_object                   ? type->object->name
                     : type->kind == TYPE_MATRIX ? "matrix"
                                                 : "vector",
                     arguments, type->kind == TYPE_MATRIX ? 3 : 1U + has_number);
    text_putc(&m->text, '@');
}

static void put_array(Mangler *m, const Type *type, const char *qualifier) {
    int64_t dimensions = 0;
    for (const Type *at = type; at->kind == TYPE_ARRAY; at = at->element)
        dimensions++;
    text_putc(&m->text, 'Y');
    put_number(m, dimensions);
    for (; type->kind == TYPE_ARRAY; type = type->element)
        put_number(m, type->count);
    text_puts(&m->text, qualifier);
    put_type(m, type);
}

static void put_type(Mangler *m, const Type *type) {
    job_descend(m->l->job, m->l->b->loc);
    if (type->kind == TYPE_VOID || type->kind == TYPE_SCALAR)
        text_puts(&m->text, type->kind == TYPE_VOID ? "X" : scalar_codes[type->scalar]);
    else if (type->kind == TYPE_ARRAY)
        put_array(m, type, "");
    else if (type->kind == TYPE_STRUCT || type->kind == TYPE_ENUM)
        put_record(m, type);
    else if (type_is_numeric(type) || type->kind == TYPE_OBJECT)
        put_built_in(m, type);
    job_ascend(m->l->job);
}

static void put_parameters(Mangler *m, const Variables *parameters) {
    uint64_t keys[MAX_REFERENCES];
    uint32_t key_count = 0;
    for (uint32_t i = 0; i < parameters->count; i++) {
        const Type *type = parameters->items[i]->type;
        bool is_out = parameters->items[i]->modifiers & MODIFIER_OUT;
        bool is_const = (type->qualifiers & QUALIFIER_CONST) ||
                        (parameters->items[i]->modifiers & MODIFIER_CONST);
        uint64_t key = (uint64_t)type->canonical->id << 2 | (unsigned)is_out << 1 | is_const;
        uint32_t found = 0;
        while (found < key_count && keys[found] != key)
            found++;
        size_t start = m->text.length;
        if (found < key_count) {
            text_putc(&m->text, (char)('0' + found));
        } else if (type->kind == TYPE_ARRAY) {
            put_array(m, type, is_const ? "$$CB" : is_out ? "$$CA" : "");
        } else {
            text_puts(&m->text, is_out && type_is_numeric(type) ? "AIA" : "");
            put_type(m, type);
        }
        if (m->text.length > start + 1 && key_count < MAX_REFERENCES)
            keys[key_count++] = key;
    }
    text_puts(&m->text, parameters->count > 0 ? "@Z" : "XZ");
}

static Mangler start(Lowering *l, Atom name, const Scope *scope) {
    Mangler m = {.l = l, .text = {.arena = l->arena}};
    text_puts(&m.text, "\1?");
    put_name(&m, atom_str(&l->job->atoms, name));
    put_scopes(&m, scope, 0);
    return m;
}

Atom function_link_name(Lowering *l, const Function *function, Atom name) {
    Mangler m = start(l, name, function->scope);
    const Type *result = function->result;
    bool is_const =
        (result->qualifiers & QUALIFIER_CONST) || (function->modifiers & MODIFIER_CONST);
    bool is_class =
        result->kind != TYPE_VOID && result->kind != TYPE_STRING && result->kind != TYPE_SCALAR;
    text_puts(&m.text, function->owner == NULL                 ? "YA"
                       : function->modifiers & MODIFIER_STATIC ? "SA"
                                                               : "QAA");
    text_puts(&m.text, result->kind == TYPE_ARRAY ? "$$B" : is_const ? "?B" : is_class ? "?A" : "");
    put_type(&m, result);
    put_parameters(&m, &function->parameters);
    return atom_intern(&l->job->atoms, text_finish(&m.text));
}

Atom resource_link_name(Lowering *l, Atom name, const Type *type) {
    Mangler m = start(l, name, NULL);
    text_puts(&m.text, type->kind == TYPE_ARRAY ? "3PA" : "3");
    put_type(&m, type->kind == TYPE_ARRAY ? type->element : type);
    text_putc(&m.text, 'A');
    return atom_intern(&l->job->atoms, text_finish(&m.text));
}

// Spells whole names as C++ would, for what outlives the front end. Messages use type_name.
#include "hlsl/sema/full_name.h"
#include "hlsl/sema/names.h"

#include <inttypes.h>

// Templates can double a name's length at each step, so a name ends soon after this.
enum { MAX_LENGTH = 1024 };

typedef struct Speller {
    Job *job;
    Text text;
} Speller;

static void put_type(Speller *s, const Type *type);

static const char *scalar_spelling(Scalar scalar) {
    static const char *const others[SCALAR_COUNT] = {[SCALAR_UINT] = "unsigned int",
                                                     [SCALAR_INT64] = "long long",
                                                     [SCALAR_UINT64] = "unsigned long long",
                                                     [SCALAR_FLOAT16] = "half"};
    return others[scalar] ? others[scalar] : scalar_name(scalar);
}

static void put_argument(Speller *s, TemplateArgument argument) {
    if (!argument.is_value) {
        text_puts(&s->text, type_qualifiers(argument.type) & QUALIFIER_CONST ? "const " : "");
        put_type(s, argument.type);
    } else if (argument.type->scalar == SCALAR_BOOL) {
        text_puts(&s->text, argument.value != 0 ? "true" : "false");
    } else {
        text_format(&s->text, "%" PRId64, (int64_t)argument.value);
    }
}

static void close_arguments(Speller *s) {
    text_puts(&s->text, s->text.data[s->text.length - 1] == '>' ? " >" : ">");
}

static void put_instance(Speller *s, const Record *record) {
    text_puts(&s->text, record->name != 0 ? atom_text(&s->job->atoms, record->name) : "anon");
    for (uint32_t i = 0; i < record->arguments.count; i++) {
        text_puts(&s->text, i == 0 ? "<" : ", ");
        put_argument(s, record->arguments.items[i]);
    }
    if (record->arguments.count > 0)
        close_arguments(s);
}

// What a function declares has no qualifier.
static void put_qualifier(Speller *s, const Scope *scope) {
    while (scope != NULL && scope->name == 0 && scope->kind != SCOPE_BLOCK)
        scope = scope->parent;
    if (scope == NULL || scope->kind == SCOPE_BLOCK)
        return;
    job_descend(s->job, 0);
    put_qualifier(s, scope->parent);
    job_ascend(s->job);
    if (scope->kind == SCOPE_RECORD)
        put_instance(s, scope->record);
    else
        text_puts(&s->text, atom_text(&s->job->atoms, scope->name));
    text_puts(&s->text, "::");
}

static void put_object(Speller *s, const Type *type) {
    text_puts(&s->text, type->object->name);
    if (type->object->flags & IR_RESOURCE_FEEDBACK) {
        text_format(&s->text, "<%u>", type->count);
    } else if (type->element != NULL) {
        text_putc(&s->text, '<');
        put_type(s, type->element);
        if (type->object->flags & IR_RESOURCE_MULTISAMPLED)
            text_format(&s->text, ", %u", type->count);
        close_arguments(s);
    }
}

static void put_size(Speller *s, uint8_t size) {
    text_puts(&s->text, ", ");
    text_putc(&s->text, (char)('0' + size));
}

static void put_shape(Speller *s, const Type *type) {
    text_puts(&s->text, type->kind == TYPE_MATRIX ? "matrix<" : "vector<");
    text_puts(&s->text, scalar_spelling(type->scalar));
    if (type->kind == TYPE_MATRIX)
        put_size(s, type->rows);
    put_size(s, type->columns);
    text_putc(&s->text, '>');
}

static void put_type(Speller *s, const Type *type) {
    if (s->text.length > MAX_LENGTH)
        return;
    if (type->kind == TYPE_SCALAR) {
        text_puts(&s->text, scalar_spelling(type->scalar));
    } else if (type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX) {
        put_shape(s, type);
    } else if (type->kind == TYPE_ARRAY) {
        put_type(s, type_innermost(type));
        text_putc(&s->text, ' ');
        for (; type->kind == TYPE_ARRAY; type = type->element)
            text_format(&s->text, "[%u]", type->count);
    } else if (type->kind == TYPE_STRUCT || type->kind == TYPE_ENUM) {
        if (type->record->name != 0)
            put_qualifier(s, type->record->scope->parent);
        put_instance(s, type->record);
    } else if (type->kind == TYPE_OBJECT) {
        put_object(s, type);
    } else {
        text_puts(&s->text, "void");
    }
}

Atom full_type_name(Job *job, const Type *type) {
    ArenaMark mark = arena_mark(&job->scratch);
    Speller speller = {job, {.arena = &job->scratch}};
    put_type(&speller, type);
    Atom name = atom_intern(&job->atoms, text_finish(&speller.text));
    arena_rewind(&job->scratch, mark);
    return name;
}

Atom full_name_in(Job *job, const Scope *scope, Atom name) {
    if (scope_qualifier(scope, 0) == 0)
        return name;
    Speller speller = {job, {.arena = &job->arena}};
    put_qualifier(&speller, scope);
    text_append(&speller.text, atom_str(&job->atoms, name));
    return atom_intern(&job->atoms, text_finish(&speller.text));
}

// The LLVM types of resources, made from the source's types.
//
// No instruction uses these, but reflection reads them, and dxc's linker wants those of a resource
// in two libraries to be the same. So they have dxc's names and members. Without native 16-bit
// types, that includes its habit of respelling a buffer's struct as the host would lay it out.
#include "dxil/write/declared_types.h"

const IrSourceType *dxil_innermost(const IrSourceType *type) {
    while (type->kind == IR_SOURCE_ARRAY)
        type = type->element;
    return type;
}

bool dxil_is_member(const IrSourceField *field) {
    const IrSourceType *type = dxil_innermost(field->type);
    if (field->is_base)
        return type->count > 1 ||
               (type->count == 1 && (!type->fields->is_base || dxil_is_member(type->fields)));
    return field->bit_offset == 0 && type->kind != IR_SOURCE_OBJECT;
}

// A type, and whether the host's layout changed it, which shows in the name of each struct around
// it.
typedef struct Declared {
    const BcType *type;
    bool is_respelt;
} Declared;

static Declared declare(Writer *w, const IrSourceType *type);

static Declared declare_scalar(Writer *w, IrScalar scalar) {
    bool is_minimum = ir_scalar_is_minimum(scalar);
    if (is_minimum || scalar == IR_BOOL)
        scalar = ir_scalar_is_float(scalar) ? IR_F32 : IR_U32;
    return (Declared){w->scalar_types[scalar], is_minimum};
}

static Declared declare_matrix(Writer *w, const IrSourceType *type) {
    if (w->options->native_16_bit)
        return (Declared){dxil_matrix_type(w, type->scalar, type->rows, type->columns), false};
    uint32_t lines = type->is_row_major ? type->rows : type->columns;
    const BcType *line = bc_vector_type(w->module, declare_scalar(w, type->scalar).type,
                                        type->is_row_major ? type->columns : type->rows);
    return (Declared){lines > 1 ? bc_array_type(w->module, line, lines) : line, true};
}

static const char host_layout[] = "hostlayout.";

bool dxil_is_respelt(const Writer *w, const BcType *type) {
    Str name = atom_str(&w->job->atoms, type->name);
    return str_take_prefix(&name, host_layout);
}

static Atom name_for(Writer *w, bool is_respelt, const char *kind, Atom name) {
    return dxil_prefixed_name(w, is_respelt ? host_layout : "", kind, name);
}

static const char *kind_of(const IrSourceType *type) {
    return type->is_block ? "" : type->is_class ? "class." : "struct.";
}

static Declared declare_struct(Writer *w, const IrSourceType *type) {
    Declared *made = pointer_map_get(&w->declared_structs, type->number);
    if (made)
        return *made;
    made = NEW(w->arena, Declared);
    const BcType **members = NEW_ARRAY(w->arena, const BcType *, type->member_count);
    uint32_t count = 0;
    for (const IrSourceField *field = type->fields; field < type->fields + type->count; field++) {
        made->is_respelt |=
            !w->options->native_16_bit && dxil_innermost(field->type)->kind == IR_SOURCE_OBJECT;
        if (!dxil_is_member(field))
            continue;
        Declared member =
            field->bit_width > 0 ? declare_scalar(w, field->word_scalar) : declare(w, field->type);
        members[count++] = member.type;
        made->is_respelt |= member.is_respelt;
    }
    made->type = dxil_named_struct(w, name_for(w, made->is_respelt, kind_of(type), type->full_name),
                                   members, count, DXIL_FOR_REFLECTION);
    pointer_map_put(w->arena, &w->declared_structs, type->number, made);
    return *made;
}

static Declared declare(Writer *w, const IrSourceType *type) {
    if (type->kind == IR_SOURCE_MATRIX)
        return declare_matrix(w, type);
    if (type->kind != IR_SOURCE_STRUCT && type->kind != IR_SOURCE_ARRAY) {
        Declared made = declare_scalar(w, type->scalar);
        if (type->kind == IR_SOURCE_VECTOR)
            made.type = bc_vector_type(w->module, made.type, type->columns);
        return made;
    }
    job_descend(w->job, w->loc);
    Declared made =
        type->kind == IR_SOURCE_ARRAY ? declare(w, type->element) : declare_struct(w, type);
    job_ascend(w->job);
    if (type->kind == IR_SOURCE_ARRAY)
        made.type = bc_array_type(w->module, made.type, type->count);
    return made;
}

// ConstantBuffer<T> is a cbuffer with one member.
static const BcType *declare_constants(Writer *w, const IrGlobal *global,
                                       const IrSourceType *contents) {
    Declared made = declare(w, contents);
    if (contents->is_block)
        return made.type;
    return dxil_named_struct(w, name_for(w, made.is_respelt, "", global->name), &made.type, 1,
                             DXIL_FOR_REFLECTION);
}

// The name of what `.mips` or `.sample` gives, for a texture that has one.
static const char *subscript_of(const DxilView *view) {
    if (dxil_is_multisampled(view->kind))
        return "sample_type";
    bool has_levels = view->resource_class == DXIL_SRV && dxil_is_typed(view->kind) &&
                      view->kind != DXIL_KIND_TYPED_BUFFER && view->kind != DXIL_KIND_CUBE &&
                      view->kind != DXIL_KIND_CUBE_ARRAY;
    return has_levels ? "mips_type" : NULL;
}

static const BcType *declare_object(Writer *w, const IrGlobal *global, const IrSourceType *object) {
    const DxilView *view = &dxil_global_facts(w, global)->view;
    const BcType *word = w->scalar_types[IR_U32];
    Declared first = {word, false};
    if (view->kind == DXIL_KIND_STRUCTURED_BUFFER) {
        first = declare(w, object->element);
    } else if (dxil_is_typed(view->kind)) { // a validator takes a texel's width from this
        first.type = dxil_native_type(w, ir_innermost(global->type)->element, true);
        if (object->element->kind == IR_SOURCE_VECTOR && object->element->columns == 1)
            first.type = bc_vector_type(w->module, first.type, 1);
    }
    bool is_template = object->full_name != object->name;
    Atom name =
        name_for(w, first.is_respelt, is_template ? "class." : "struct.", object->full_name);
    const BcType *members[2] = {first.type};
    const char *subscript = subscript_of(view);
    if (subscript)
        members[1] = bc_struct_type(
            w->module,
            str_of(str_format(w->arena, "%s::%s", atom_text(&w->job->atoms, name), subscript)),
            &word, 1);
    return dxil_named_struct(w, name, members, subscript ? 2 : 1, DXIL_FOR_REFLECTION);
}

const BcType *dxil_resource_struct(Writer *w, const IrGlobal *global) {
    GlobalFacts *facts = dxil_global_facts(w, global);
    const IrSourceType *object = dxil_innermost(global->declared);
    if (facts->declared)
        return facts->declared;
    if (facts->view.kind == DXIL_KIND_CBUFFER || facts->view.kind == DXIL_KIND_TBUFFER)
        return facts->declared = declare_constants(w, global, object->element);
    // Resources of one type share its struct. A name leaves out the majorness and a local scope.
    const IrSourceType *element = object->element ? dxil_innermost(object->element) : object;
    uint64_t key = (uint64_t)object->full_name << 32 | element->number << 1 | element->is_row_major;
    facts->declared = pointer_map_get(&w->declared_objects, key);
    if (!facts->declared) {
        facts->declared = declare_object(w, global, object);
        pointer_map_put(w->arena, &w->declared_objects, key, (void *)facts->declared);
    }
    return facts->declared;
}

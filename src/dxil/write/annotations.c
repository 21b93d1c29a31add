// The metadata that only reflection reads: the members of buffers, a library's functions, and the
// counts of instructions. container/annotation.h has the format.
#include "dxil/container/annotation.h"
#include "dxil/write/declared_types.h"
#include "dxil/write/nodes.h"
#include "interface/layout.h"

typedef struct Annotator {
    List structs;
    Map done;         // by an LLVM struct's id
    Map used_members; // by a source struct's number and a member's position
    Layouts layouts;
    bool is_extended; // it may have the tags that came with the STAT part
} Annotator;

static uint64_t member_key(const IrSourceType *type, uint32_t member) {
    return (uint64_t)type->number << 32 | member;
}

static DxilComponent component_of(const IrSourceType *type) {
    return type->scalar == IR_BOOL ? DXIL_COMPONENT_BOOL
                                   : dxil_component(type->has_no_sign ? IR_U32 : type->scalar);
}

static void add_name(List *list, Atom name) {
    if (name)
        add_tagged(list, DXIL_FIELD_NAME, dxil_name_node(list->w, name));
}

// False for one that has been annotated, or that is empty and so must not be.
static bool needs_annotation(Annotator *a, const BcType *native, uint32_t size) {
    if (size == 0 || map_get(&a->done, native->id))
        return false;
    map_put(a->structs.w->arena, &a->done, native->id, true);
    return true;
}

static void add_annotation(Annotator *a, const BcType *native, const List *annotation) {
    BcModule *module = a->structs.w->module;
    add(&a->structs, bc_value_node(module, bc_undef(module, native)));
    add(&a->structs, finish(annotation));
}

static void annotate_struct(Annotator *a, const IrSourceType *type, const IrType *layout,
                            const BcType *native);

// `layout` is the type's in a constant buffer.
static void add_type(Annotator *a, List *field, const IrSourceType *type, const IrType *layout,
                     const BcType *native) {
    for (; type->kind == IR_SOURCE_ARRAY; type = type->element) {
        layout = layout->kind == IR_TYPE_ARRAY ? layout->element : layout;
        native = native->element;
    }
    if (type->kind == IR_SOURCE_STRUCT) {
        annotate_struct(a, type, layout, native);
        return;
    }
    if (type->kind == IR_SOURCE_MATRIX)
        add_tagged(field, DXIL_FIELD_MATRIX,
                   numbers_node(field->w,
                                BC_LIST(type->rows, type->columns,
                                        type->is_row_major ? DXIL_ROW_MAJOR : DXIL_COLUMN_MAJOR)));
    add_numbers(field, BC_LIST(DXIL_FIELD_COMPONENT, component_of(type)));
    if (type->kind == IR_SOURCE_VECTOR && dxil_validator_from(field->w->program, 18))
        add_numbers(field, BC_LIST(DXIL_FIELD_LANES, type->columns));
}

// The bit-fields that share a word with `first`. Their offsets count bits.
static BcNode bit_fields_node(Writer *w, const IrSourceType *owner, const IrSourceField *first) {
    List fields = {.w = w};
    for (const IrSourceField *field = first;
         field < owner->fields + owner->count && field->member == first->member; field++) {
        List tags = {.w = w};
        add_name(&tags, field->name);
        add_numbers(&tags,
                    BC_LIST(DXIL_FIELD_OFFSET, field->bit_offset, DXIL_FIELD_COMPONENT,
                            component_of(field->type), DXIL_FIELD_BIT_COUNT, field->bit_width));
        add(&fields, finish(&tags));
    }
    return finish(&fields);
}

static BcNode field_node(Annotator *a, const IrSourceType *owner, const IrSourceField *field,
                         const IrMember *member, const BcType *native) {
    Writer *w = a->structs.w;
    List tags = {.w = w};
    bool lists_bits = field->bit_width > 0 && a->is_extended;
    add_name(&tags, lists_bits ? 0 : field->full_name);
    add_numbers(&tags, BC_LIST(DXIL_FIELD_OFFSET, member->offset));
    add_type(a, &tags, field->type, member->type, native);
    if (a->is_extended && map_get(&a->used_members, member_key(owner, field->member)))
        add_tagged(&tags, DXIL_FIELD_IS_USED, bc_value_node(w->module, dxil_bool(w, true)));
    if (lists_bits)
        add_tagged(&tags, DXIL_FIELD_BIT_FIELDS, bit_fields_node(w, owner, field));
    return finish(&tags);
}

static void annotate_struct(Annotator *a, const IrSourceType *type, const IrType *layout,
                            const BcType *native) {
    if (!needs_annotation(a, native, layout->size))
        return;
    List annotation = {.w = a->structs.w};
    add_numbers(&annotation, &layout->size, 1);
    const BcType *const *next = native->members;
    for (const IrSourceField *field = type->fields; field < type->fields + type->count; field++)
        if (dxil_is_member(field))
            add(&annotation, field_node(a, type, field, &layout->members[field->member], *next++));
    add_annotation(a, native, &annotation);
}

// A resource's struct, whose one member is what the resource holds.
static void annotate_wrapper(Annotator *a, const BcType *native, Atom name,
                             const IrSourceType *contents, Layout layout) {
    if (!needs_annotation(a, native, 1))
        return;
    List annotation = {.w = a->structs.w}, tags = annotation;
    add_name(&tags, name);
    add_numbers(&tags, BC_LIST(DXIL_FIELD_OFFSET, 0));
    add_type(a, &tags, contents, layout.type, native->members[0]);
    add_tagged(&annotation, max_u32(layout.extent.size, 1), finish(&tags));
    add_annotation(a, native, &annotation);
}

static void annotate_resource(Annotator *a, const IrGlobal *global) {
    Writer *w = a->structs.w;
    DxilResourceKind kind = dxil_global_facts(w, global)->view.kind;
    const IrSourceType *contents = dxil_innermost(global->declared)->element;
    const IrType *layout = ir_innermost(global->type)->element;
    const BcType *native = dxil_resource_struct(w, global);
    if (kind == DXIL_KIND_STRUCTURED_BUFFER)
        annotate_wrapper(a, native, atom_intern(&w->job->atoms, STR("h")), contents,
                         layout_of(&a->layouts, contents, PACKING_CBUFFER));
    else if (kind != DXIL_KIND_CBUFFER && kind != DXIL_KIND_TBUFFER)
        return;
    else if (contents->is_block)
        annotate_struct(a, contents, layout, native);
    else
        annotate_wrapper(a, native, global->name, contents,
                         (Layout){layout, {.size = layout->size}});
}

// Unlike dxc, this marks the members of ConstantBuffer<T>'s T too: those read through any buffer.
static void note_used_members(Annotator *a, const IrGlobal *global) {
    const IrSourceType *contents = dxil_innermost(global->declared)->element;
    for (uint32_t i = 0; global->read_members && i < contents->member_count; i++)
        if (global->read_members[i])
            map_put(a->structs.w->arena, &a->used_members, member_key(contents, i), true);
}

static BcNode structs_node(Writer *w) {
    Annotator annotator = {.structs = {.w = w},
                           .layouts = {.module = w->ir},
                           .is_extended = dxil_validator_from(w->program, 15)};
    add_numbers(&annotator.structs, BC_LIST(DXIL_ANNOTATES_STRUCTS));
    for (uint32_t i = 0; i < w->bound.count; i++)
        note_used_members(&annotator, w->bound.items[i]);
    for (uint32_t i = 0; i < w->bound.count; i++)
        annotate_resource(&annotator, w->bound.items[i]);
    return annotator.structs.nodes.count > 1 ? finish(&annotator.structs) : 0;
}

// A reader looks up each function that RDAT names, so a module without code must still declare it.
// The annotations keep the declarations, and say nothing of the result or the parameters.
static BcNode functions_node(Writer *w) {
    const DxilProgram *program = w->program;
    BcNode empty = bc_tuple(w->module, NULL, 0);
    BcNode unknown = bc_tuple(w->module, BC_LIST(dxil_number_node(w, 0), empty, empty));
    List functions = {.w = w};
    add_numbers(&functions, BC_LIST(DXIL_ANNOTATES_FUNCTIONS));
    for (uint32_t i = 0; i < program->usages.count; i++) {
        BcValue function = program->usages.items[i].function;
        List values = {.w = w};
        for (uint32_t j = 0; j <= dxil_type_of(w, function)->element->count; j++)
            add(&values, unknown);
        add(&functions, bc_value_node(w->module, function));
        add(&functions, finish(&values));
        bc_symbol(w->module, function)->linkage = BC_EXTERNAL; // as a declaration must be
    }
    return finish(&functions);
}

static void name_counters(Writer *w) {
    List list = {.w = w};
    for (uint32_t i = DXIL_UNCOUNTED + 1; i < DXIL_COUNTER_LIMIT; i++) {
        if (w->program->counts[i] == 0)
            continue;
        add(&list, bc_string_node(w->module, str_of(dxil_counter_names[i])));
        add_numbers(&list, &w->program->counts[i], 1);
    }
    if (list.nodes.count > 0)
        bc_name_nodes(w->module, "dx.counters", BC_LIST(finish(&list)));
}

static void annotate(Writer *w, bool has_code) {
    List lists = {.w = w};
    BcNode structs = structs_node(w);
    if (structs)
        add(&lists, structs);
    if (!has_code && w->program->stage == STAGE_LIBRARY && w->program->usages.count > 0)
        add(&lists, functions_node(w));
    if (lists.nodes.count > 0)
        bc_name_nodes(w->module, "dx.typeAnnotations", lists.nodes.items, lists.nodes.count);
}

void dxil_annotate_types(Writer *w) {
    bool has_code = !dxil_validator_from(w->program, 15);
    annotate(w, has_code);
    if (!has_code)
        name_counters(w);
}

void dxil_annotate_debug_module(Writer *w) {
    if (w->options->dxil.strip_reflection) {
        w->module->named_nodes.count = 0;
        dxil_write_metadata(w, true);
    }
    if (dxil_validator_from(w->program, 15))
        annotate(w, true);
}

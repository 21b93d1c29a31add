// Local, static and groupshared variables.
//
// DXIL has no vectors and no nested arrays, so a variable is split into leaves: one flat array of
// scalars for each member that is not a struct. A payload, or the argument of a library's function,
// is seen by other code, and so keeps the native type that dxc gives it. Translators want a payload
// to be a whole variable, so one that is a member of a groupshared struct is a leaf of its own.
#include "dxil/write/writer.h"

enum { MAX_LEAVES = 1 << 16, MAX_LEAF_SCALARS = 1 << 24 };

// Memory holds a bool, or a ray query, as 32 bits.
static IrScalar memory_scalar(const IrType *type) {
    return type->kind > IR_TYPE_MATRIX || type->scalar == IR_BOOL ? IR_U32 : type->scalar;
}

// Native types

Str dxil_unique_name(Writer *w, const char *prefix, Atom name) {
    Text text = {.arena = w->arena};
    text_puts(&text, prefix);
    text_append(&text, name ? atom_str(&w->job->atoms, name) : STR("anon"));
    Atom key = atom_intern(&w->job->atoms, text_finish(&text));
    uint32_t earlier = map_get(&w->struct_names, key);
    map_put(w->arena, &w->struct_names, key, earlier + 1);
    if (earlier > 0)
        text_format(&text, ".%u", earlier - 1);
    return text_finish(&text);
}

static const BcType *native_matrix(Writer *w, const IrType *type, bool has_vectors) {
    static const char names[IR_SCALAR_COUNT][11] = {
        "bool", "int16_t", "uint16_t", "int",      "uint",      "int64_t",   "uint64_t",
        "half", "float",   "double",   "min16int", "min16uint", "min16float"};
    const BcType *scalar = w->scalar_types[memory_scalar(type)];
    uint32_t columns = type->count, rows = type->element->count;
    if (!has_vectors)
        return bc_array_type(w->module, scalar, columns * rows);
    if (type->has_layout)
        return bc_array_type(w->module,
                             bc_vector_type(w->module, scalar, type->row_major ? columns : rows),
                             type->row_major ? rows : columns);
    const BcType *member =
        bc_array_type(w->module, bc_vector_type(w->module, scalar, rows), columns);
    return bc_struct_type(
        w->module,
        str_of(str_format(w->arena, "class.matrix.%s.%u.%u", names[type->scalar], columns, rows)),
        &member, 1);
}

const BcType *dxil_native_type(Writer *w, const IrType *type, bool has_vectors) {
    const BcType *native = dxil_type_facts(w, type)->native[has_vectors];
    if (native)
        return native;
    if (type->kind == IR_TYPE_STRUCT) {
        const BcType **members = NEW_ARRAY(w->arena, const BcType *, type->count);
        for (uint32_t i = 0; i < type->count; i++)
            members[i] = dxil_native_type(w, type->members[i].type, has_vectors);
        native = bc_struct_type(
            w->module,
            dxil_unique_name(w, type->has_layout ? "hostlayout.struct." : "struct.", type->name),
            members, type->count);
    } else if (type->kind == IR_TYPE_MATRIX) {
        native = native_matrix(w, type, has_vectors);
    } else if (type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_VECTOR) {
        const BcType *element = dxil_native_type(w, type->element, has_vectors);
        native = (type->kind == IR_TYPE_VECTOR && has_vectors ? bc_vector_type : bc_array_type)(
            w->module, element, type->count);
    } else {
        native = w->scalar_types[memory_scalar(type)];
    }
    dxil_type_facts(w, type)->native[has_vectors] = native;
    return native;
}

Place dxil_native_place(const IrType *type, BcValue pointer) {
    return (Place){.kind = PLACE_NATIVE, .type = type, .base = pointer};
}

static bool has_vectors(const Writer *w) {
    return w->program->stage == STAGE_LIBRARY;
}

static void extend_path(Writer *w, Place *place, const BcValue *indices, uint32_t count) {
    BcValue *path = dxil_new_lanes(w, place->path_length + count);
    for (uint32_t i = 0; i < place->path_length + count; i++)
        path[i] = i < place->path_length ? place->path[i] : indices[i - place->path_length];
    place->path = path;
    place->path_length += count;
}

// Whatever its type's shape, a native matrix holds its scalars in the default order of majorness.
// Within one, `offset` counts scalars, and `column.constant` is the length of the type's vectors.
static void step_natively(Writer *w, Place *place, BcValue index) {
    const IrType *type = place->type;
    if (type->kind == IR_TYPE_MATRIX) {
        dxil_add_offset(w, &place->offset, index, w->options->row_major ? type->element->count : 1);
        place->lane_stride = w->options->row_major ? 1 : type->count;
        place->column.constant = type->element->count;
    } else if (place->lane_stride) {
        dxil_add_offset(w, &place->offset, index, place->lane_stride);
        BcValue position = dxil_offset_value(w, place->offset),
                length = dxil_u32(w, place->column.constant);
        if (!has_vectors(w)) {
            extend_path(w, place, &position, 1);
            return;
        }
        BcValue vector = dxil_binary(w, IR_DIVIDE, IR_U32, position, length);
        extend_path(w, place,
                    BC_LIST(dxil_u32(w, 0), vector,
                            dxil_binary(w, IR_REMAINDER, IR_U32, position, length)));
    } else {
        extend_path(w, place, &index, 1);
    }
}

// Leaves

typedef struct Splitter {
    Writer *w;
    const IrGlobal *global; // null for a local
    Leaf *leaves;
    uint32_t count;
} Splitter;

static BcValue new_global(Writer *w, const IrGlobal *global, const BcType *type, uint32_t part) {
    bool is_shared = global->space == IR_SPACE_WORKGROUP;
    Str name = dxil_unique_name(w, part > 0 ? str_format(w->arena, "part%u.", part) : "global.",
                                global->name);
    BcSymbol *symbol = bc_new_symbol(w->module, atom_intern(&w->job->atoms, name), type,
                                     is_shared ? BC_SPACE_GROUP_SHARED : BC_SPACE_DEFAULT);
    symbol->linkage = is_shared ? BC_EXTERNAL : BC_INTERNAL;
    symbol->is_constant = symbol->has_unnamed_address = (global->flags & IR_GLOBAL_CONSTANT) != 0;
    symbol->alignment = max_u32(type->alignment, 4);
    symbol->initialiser = is_shared ? bc_undef(w->module, type) : bc_constant(w->module, type, 0);
    bc_info(w->module, symbol->value)->loc = global->loc;
    return symbol->value;
}

static void split(Splitter *s, const IrType *type, uint64_t copies) {
    Writer *w = s->w;
    if (copies > MAX_LEAF_SCALARS)
        job_fatal(w->job, s->global ? s->global->loc : w->loc,
                  "this variable passes the limit of %d scalars", MAX_LEAF_SCALARS);
    if (s->global && type == dxil_global_facts(w, s->global)->payload && copies == 1) {
        BcValue root =
            new_global(w, s->global, dxil_native_type(w, type, has_vectors(w)), s->count);
        s->leaves[s->count] = (Leaf){root, 1, type};
        s->count += dxil_type_facts(w, type)->leaf_count;
    } else if (type->kind == IR_TYPE_STRUCT) {
        if (dxil_type_facts(w, type)->leaf_count == 0)
            return;
        for (uint32_t i = 0; i < type->count; i++)
            split(s, type->members[i].type, copies);
    } else if (type->kind >= IR_TYPE_VECTOR && type->kind <= IR_TYPE_ARRAY) {
        split(s, type->element, copies * type->count);
    } else {
        const BcType *scalar = w->scalar_types[memory_scalar(type)];
        const BcType *whole =
            copies == 1 ? scalar : bc_array_type(w->module, scalar, (uint32_t)copies);
        s->leaves[s->count] =
            (Leaf){s->global ? new_global(w, s->global, whole, s->count) : dxil_alloca(w, whole),
                   (uint32_t)copies, NULL};
        s->count++;
    }
}

static Place split_variable(Writer *w, const IrType *type, const IrGlobal *global) {
    uint32_t count = dxil_type_facts(w, type)->leaf_count;
    if (count > MAX_LEAVES)
        job_fatal(w->job, global ? global->loc : w->loc,
                  "this variable passes the limit of %d members", MAX_LEAVES);
    Splitter splitter = {w, global, NEW_ARRAY(w->arena, Leaf, count), 0};
    split(&splitter, type, 1);
    return (Place){.kind = PLACE_LEAVES, .type = type, .global = global, .leaves = splitter.leaves};
}

// Sorts a constant's lanes into its leaves. Returns the lanes that follow its own.
static Lanes scatter(Writer *w, const IrType *type, Lanes lanes, Words *leaves) {
    if (type->kind == IR_TYPE_SCALAR) {
        BcValue value =
            dxil_convert(w, dxil_defined(w, lanes[0]), type->scalar, memory_scalar(type));
        vec_push(w->arena, leaves, value);
        return lanes + 1;
    }
    if (dxil_lane_count(w, type) == 0)
        return lanes;
    for (uint32_t i = 0; i < type->count; i++)
        lanes = scatter(
            w, ir_part_type(type, i), lanes,
            leaves + (type->kind == IR_TYPE_STRUCT ? dxil_type_facts(w, type)->leaf_starts[i] : 0));
    return lanes;
}

static BcValue constant_array(Writer *w, const BcType *type, const Words *values) {
    // LLVM 3.7 has no packed form for halves.
    if (type->element->count == 16)
        return bc_constant_of(w->module, BC_AGGREGATE, type, 0, values->items, values->count);
    Words words = {0};
    for (uint32_t i = 0; i < values->count; i++)
        for (uint32_t shift = 0; shift < type->element->count; shift += 32)
            vec_push(w->arena, &words,
                     (uint32_t)(bc_info(w->module, values->items[i])->bits >> shift));
    return bc_constant_of(w->module, BC_DATA, type, 0, words.items, words.count);
}

Place dxil_global_variable(Writer *w, const IrGlobal *global) {
    bool is_zero =
        !global->initialiser || ir_constant(w->ir, global->initialiser)->kind >= IR_CONSTANT_ZERO;
    if (dxil_global_facts(w, global)->escapes) {
        if (!is_zero)
            dxil_unsupported(w, "a static payload with an initial value");
        return dxil_native_place(
            global->type,
            new_global(w, global, dxil_native_type(w, global->type, has_vectors(w)), 0));
    }
    Place place = split_variable(w, global->type, global);
    if (is_zero)
        return place;
    uint32_t count = dxil_type_facts(w, global->type)->leaf_count;
    Words *values = NEW_ARRAY(w->arena, Words, count);
    scatter(w, global->type, dxil_lanes(w, global->initialiser), values);
    for (uint32_t i = 0; i < count; i++) {
        const BcType *type = dxil_type_of(w, place.leaves[i].root)->element;
        BcValue initialiser =
            values[i].count == 1 ? values[i].items[0] : constant_array(w, type, &values[i]);
        bc_symbol(w->module, place.leaves[i].root)->initialiser = initialiser;
    }
    return place;
}

static BcValue allocate_query(Writer *w, const IrType *type) {
    return dxil_call(w, DXIL_ALLOCATE_RAY_QUERY, NULL, BC_LIST(dxil_u32(w, type->count)));
}

static void allocate_queries(Writer *w, const Place *place) {
    if (place->type->kind == IR_TYPE_RAY_QUERY) {
        BcValue query = allocate_query(w, place->type);
        dxil_store_to(w, dxil_pointer_to(w, place), query);
    } else if (dxil_type_facts(w, place->type)->holds_query) {
        for (uint32_t i = 0; i < place->type->count; i++) {
            Place part = dxil_step(w, place, dxil_u32(w, i));
            allocate_queries(w, &part);
        }
    }
}

Place dxil_new_variable(Writer *w, const IrType *type, bool escapes) {
    if (type->kind == IR_TYPE_RAY_QUERY && !escapes)
        return (Place){.kind = PLACE_QUERY, .type = type, .base = allocate_query(w, type)};
    Place place =
        escapes ? dxil_native_place(type, dxil_alloca(w, dxil_native_type(w, type, has_vectors(w))))
                : split_variable(w, type, NULL);
    allocate_queries(w, &place);
    return place;
}

void dxil_step_in_variable(Writer *w, Place *place, BcValue index) {
    const IrType *type = place->type;
    if (place->kind == PLACE_NATIVE) {
        step_natively(w, place, index);
    } else if (type->kind == IR_TYPE_STRUCT) {
        uint64_t member = bc_info(w->module, index)->bits;
        const IrType *part = type->members[member].type;
        place->leaves += dxil_type_facts(w, type)->leaf_starts[member];
        if (place->global && part == dxil_global_facts(w, place->global)->payload &&
            place->leaves->payload == part)
            *place = dxil_native_place(part, place->leaves->root);
    } else {
        place->offset.scale *= type->count;
        place->offset.constant *= type->count;
        dxil_add_offset(w, &place->offset, index, 1);
    }
}

BcValue dxil_pointer_to(Writer *w, const Place *place) {
    if (place->kind == PLACE_NATIVE)
        return dxil_gep(w, place->base, place->path, place->path_length);
    if (!place->offset.dynamic && place->offset.constant >= place->leaves->count)
        return 0;
    return place->leaves->count == 1
               ? place->leaves->root
               : dxil_gep(w, place->leaves->root, BC_LIST(dxil_offset_value(w, place->offset)));
}

static void load_vector(Writer *w, const Place *place, BcValue *lanes) {
    const IrType *type = place->type;
    BcValue vector = dxil_load_from(w, dxil_pointer_to(w, place));
    for (uint32_t i = 0; i < type->count; i++) {
        BcValue part = dxil_emit_pure(w, BC_EXTRACT_ELEMENT, dxil_type_of(w, vector)->element, 0,
                                      BC_LIST(vector, dxil_u32(w, i)));
        lanes[i] = dxil_convert(w, part, memory_scalar(type), type->scalar);
    }
}

static void store_vector(Writer *w, const Place *place, Lanes lanes) {
    const IrType *type = place->type;
    BcValue pointer = dxil_pointer_to(w, place);
    const BcType *vector_type = dxil_type_of(w, pointer)->element;
    BcValue vector = bc_undef(w->module, vector_type);
    BcValue *parts = dxil_new_lanes(w, type->count);
    bool is_constant = true;
    for (uint32_t i = 0; i < type->count; i++) {
        parts[i] = dxil_convert(w, lanes[i], type->scalar, memory_scalar(type));
        is_constant &= bc_info(w->module, parts[i])->op <= BC_FLOAT;
    }
    if (is_constant)
        vector = bc_constant_of(w->module, BC_AGGREGATE, vector_type, 0, parts, type->count);
    for (uint32_t i = 0; !is_constant && i < type->count; i++)
        if (bc_info(w->module, parts[i])->op != BC_UNDEF)
            vector = dxil_emit_pure(w, BC_INSERT_ELEMENT, vector_type, 0,
                                    BC_LIST(vector, parts[i], dxil_u32(w, i)));
    dxil_store_to(w, pointer, vector);
}

bool dxil_transfer_variable(Writer *w, const Place *place, BcValue *lanes, bool is_store) {
    const IrType *type = place->type;
    if (type->kind == IR_TYPE_VECTOR && place->kind == PLACE_NATIVE && has_vectors(w) &&
        !place->lane_stride) {
        if (is_store)
            store_vector(w, place, lanes);
        else
            load_vector(w, place, lanes);
        return true;
    }
    if (type->kind >= IR_TYPE_VECTOR && type->kind <= IR_TYPE_STRUCT)
        return false;
    IrScalar stored = memory_scalar(type),
             scalar = type->kind == IR_TYPE_SCALAR ? type->scalar : stored;
    BcValue pointer = dxil_pointer_to(w, place);
    if (!is_store)
        lanes[0] = pointer ? dxil_convert(w, dxil_load_from(w, pointer), stored, scalar)
                           : dxil_number(w, scalar, 0);
    else if (pointer)
        dxil_store_to(w, pointer, dxil_convert(w, lanes[0], scalar, stored));
    return true;
}

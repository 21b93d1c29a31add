// Local, static and groupshared variables.
//
// A variable is split into *leaves*: one flat array of scalars, or of long vectors, for each member
// that is not a struct. A payload, or the argument of a library's function, is seen by other code,
// and so keeps its type. Translators want a payload to be a whole variable, so one that is a member
// of a groupshared struct is a leaf of its own.
//
// A driver keeps a local array in registers, and picks among them all at each run-time index. So a
// local array of vectors has an array for each lane, as in dxc, unless a pointer picks its lane at
// run time.
#include "legalise/scalarise/scalariser.h"

enum { MAX_LEAVES = 1 << 16, MAX_LEAF_SCALARS = 1 << 24 };

// An address has this many pointers for each leaf: one for each lane's array, and then IR_NONE.
enum { LEAF_POINTERS = 4 };

// What escapes

// Whether the pointer is to a member of a groupshared struct, at any depth, and in no array.
static bool is_group_member(Scalariser *s, const IrFunction *function, IrValue pointer) {
    const IrType *type = ir_value_type(s->module, function, pointer);
    if (ir_is_global(pointer) || type->space != IR_SPACE_WORKGROUP ||
        lanes_count(s, type->element) == 0)
        return false;
    for (;; pointer = ir_operand(function, pointer, 0)) {
        if (ir_value_type(s->module, function, pointer)->element->kind != IR_TYPE_STRUCT)
            return false;
        if (ir_is_global(pointer))
            return true;
    }
}

static void note_escape(Scalariser *s, const IrFunction *function, IrValue pointer) {
    IrValue root = ir_root_pointer(function, pointer);
    if (s->variable_uses && ir_is_instruction(root))
        s->variable_uses[root] |= VARIABLE_ESCAPES;
    if (s->variable_uses || !ir_is_global(root))
        return;
    GlobalState *state = &s->globals[ir_value_index(root)];
    const IrType *type = ir_value_type(s->module, function, pointer)->element;
    if (is_group_member(s, function, pointer) && (!state->payload || state->payload == type))
        state->payload = type;
    else
        state->escapes = true;
}

static bool picks_local_lane(const IrFunction *function, IrValue access) {
    IrValue whole = ir_operand(function, access, 0);
    return function->code.items[access].type->space == IR_SPACE_FUNCTION &&
           ir_is_instruction(whole) && ir_is_instruction(ir_operand(function, access, 1)) &&
           function->code.items[whole].type->element->kind == IR_TYPE_VECTOR &&
           ir_is_instruction(ir_root_pointer(function, whole));
}

void scalarise_find_escapes(Scalariser *s, const IrFunction *function, const Outline *outline) {
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        const IrValue *operands = ir_operands(function, instruction);
        IrOp op = instruction->op;
        // A ray query must be in memory too, if a region inside its own assigns to it.
        if (op == IR_STORE && outline && operands[0] < outline[at].label &&
            ir_value_type(s->module, function, operands[1])->kind == IR_TYPE_RAY_QUERY)
            s->variable_uses[operands[0]] |= VARIABLE_ESCAPES;
        if (op == IR_ACCESS && outline && picks_local_lane(function, at))
            s->variable_uses[ir_root_pointer(function, at)] |= VARIABLE_PICKS_LANE;
        if (op == IR_HIT_FROM_QUERY && operands[2])
            note_escape(s, function, operands[2]);
        if (op != IR_CALL && !ir_op_is(op, IR_CLASS_PRIMITIVE | IR_CLASS_RAY))
            continue;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (ir_value_type(s->module, function, operands[i])->kind == IR_TYPE_POINTER)
                note_escape(s, function, operands[i]);
    }
}

// Splitting

typedef struct Leaves {
    IrGlobal *global; // that is being split; null for a local
    Atom name;
    bool splits_lanes;
    IrValue *next; // the pointers of the leaf to make next
} Leaves;

// Memory holds a bool as 32 bits.
static const IrType *leaf_element(const Scalariser *s, const IrType *type) {
    bool is_bool = ir_is_lanes(type) && type->scalar == IR_BOOL;
    return is_bool ? ir_with_scalar(s->module, type, IR_U32) : lane_type(s, type);
}

static IrValue new_leaf(Scalariser *s, const Leaves *leaves, const IrType *type) {
    const IrGlobal *whole = leaves->global;
    if (!whole)
        return ir_variable(s->b, type, leaves->name);
    IrGlobal *leaf = ir_new_global(s->module, whole->space, type, whole->name, whole->loc);
    leaf->flags = whole->flags;
    leaf->initialiser = whole->initialiser ? ir_constant_zero(s->module, type) : IR_NONE;
    return leaf->value;
}

static IrValue new_flat_leaf(Scalariser *s, const Leaves *leaves, const IrType *type,
                             uint64_t copies) {
    type = leaf_element(s, type);
    return new_leaf(s, leaves,
                    copies == 1 ? type : ir_array_type(s->module, type, (uint32_t)copies));
}

static void split(Scalariser *s, Leaves *leaves, const IrType *type, uint64_t copies) {
    const IrGlobal *global = leaves->global;
    uint32_t leaf_count = scalarise_measure(s, type)->leaf_count;
    if (copies > MAX_LEAF_SCALARS)
        job_fatal(s->job, global ? global->loc : s->b->loc,
                  "this variable passes the limit of %d scalars", MAX_LEAF_SCALARS);
    if (global && type == s->globals[ir_value_index(global->value)].payload && copies == 1) {
        *leaves->next = new_leaf(s, leaves, type);
        leaves->next += (size_t)leaf_count * LEAF_POINTERS;
    } else if (type->kind == IR_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count && leaf_count > 0; i++)
            split(s, leaves, type->members[i].type, copies);
    } else if (type->kind == IR_TYPE_VECTOR && leaves->splits_lanes && copies > 1 &&
               type->count <= LEAF_POINTERS) {
        for (uint32_t i = 0; i < type->count; i++)
            leaves->next[i] = new_flat_leaf(s, leaves, type->element, copies);
        leaves->next += LEAF_POINTERS;
    } else if (type->kind == IR_TYPE_MATRIX) {
        split(s, leaves, type->element->element, copies * lanes_count(s, type));
    } else if (ir_has_elements(type) && !ir_is_long_vector(type)) {
        split(s, leaves, type->element, copies * type->count);
    } else {
        *leaves->next = new_flat_leaf(s, leaves, type, copies);
        leaves->next += LEAF_POINTERS;
    }
}

static Address split_variable(Scalariser *s, const IrType *type, Leaves leaves) {
    IrGlobal *global = leaves.global;
    uint32_t count = scalarise_measure(s, type)->leaf_count;
    if (count > MAX_LEAVES)
        job_fatal(s->job, global ? global->loc : s->b->loc,
                  "this variable passes the limit of %d members", MAX_LEAVES);
    IrValue *pointers = leaves.next =
        NEW_ARRAY(&s->job->arena, IrValue, (size_t)count * LEAF_POINTERS);
    split(s, &leaves, type, 1);
    return (Address){.kind = ADDRESS_LEAVES, .type = type, .global = global, .leaves = pointers};
}

// Sorts a constant's lanes by their leaves. Returns the lanes that follow its own.
static Lanes scatter(Scalariser *s, const IrType *type, Lanes lanes, Words *leaves) {
    if (type->kind == IR_TYPE_SCALAR || ir_is_long_vector(type)) {
        IrValue value = ir_convert(s->b, lane_defined(s, *lanes), leaf_element(s, type)->scalar);
        vec_push(&s->job->scratch, leaves, value);
        return lanes + 1;
    }
    uint32_t count = lanes_count(s, type) > 0 ? type->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first =
            type->kind == IR_TYPE_STRUCT ? scalarise_measure(s, type)->leaf_starts[i] : 0;
        lanes = scatter(s, ir_part_type(type, i), lanes, leaves + first);
    }
    return lanes;
}

Address address_of_shared(Scalariser *s, IrValue pointer) {
    const IrType *type = ir_type_of(s->b, pointer)->element;
    return (Address){.kind = ADDRESS_SHARED, .type = type, .base = pointer};
}

Address address_of_global_variable(Scalariser *s, IrGlobal *global) {
    IrConstantKind kind =
        global->initialiser ? ir_constant(s->module, global->initialiser)->kind : IR_CONSTANT_ZERO;
    bool is_zero = kind != IR_CONSTANT_SCALAR && kind != IR_CONSTANT_COMPOSITE;
    if (s->globals[ir_value_index(global->value)].escapes) {
        if (!is_zero)
            scalarise_unsupported(s, "a static payload with an initial value");
        return address_of_shared(s, global->value);
    }
    Address address = split_variable(s, global->type, (Leaves){.global = global});
    if (is_zero)
        return address;
    uint32_t count = scalarise_measure(s, global->type)->leaf_count;
    Words *values = NEW_ARRAY(&s->job->scratch, Words, count);
    scatter(s, global->type, lanes_of(s, global->initialiser), values);
    for (uint32_t i = 0; i < count; i++) {
        IrGlobal *leaf = ir_global(s->module, address.leaves[(size_t)i * LEAF_POINTERS]);
        leaf->initialiser = values[i].count == 1
                                ? values[i].items[0]
                                : ir_constant_composite(s->module, leaf->type, values[i].items);
    }
    return address;
}

static IrValue allocate_query(Scalariser *s, const IrType *type) {
    return ir_emit(s->b, IR_QUERY_ALLOCATE, type, 0, NULL, 0);
}

static void allocate_queries(Scalariser *s, const Address *address) {
    if (address->type->kind == IR_TYPE_RAY_QUERY) {
        IrValue query = allocate_query(s, address->type);
        address_store(s, address, &query);
    } else if (scalarise_measure(s, address->type)->holds_query) {
        for (uint32_t i = 0; i < address->type->count; i++) {
            Address part = address_step(s, address, ir_constant_u32(s->module, i));
            allocate_queries(s, &part);
        }
    }
}

Address address_of_new_variable(Scalariser *s, const IrType *type, Atom name, uint8_t uses) {
    bool escapes = uses & VARIABLE_ESCAPES;
    // A debugger can be told of one array alone, so code that is not optimised keeps one.
    Leaves leaves = {.name = name, .splits_lanes = !uses && s->module->options->optimisation > 0};
    if (type->kind == IR_TYPE_RAY_QUERY && !escapes)
        return (Address){.kind = ADDRESS_QUERY, .type = type, .base = allocate_query(s, type)};
    Address address = escapes ? address_of_shared(s, ir_variable(s->b, type, name))
                              : split_variable(s, type, leaves);
    allocate_queries(s, &address);
    return address;
}

// Access

// Whether shared memory holds vectors as such, and a matrix as an array of them.
static bool has_vectors(const Scalariser *s) {
    return s->module->options->stage == STAGE_LIBRARY;
}

// Whatever its type's shape, a shared matrix holds its scalars in the default order of majorness.
// `base` stays at the matrix until a step picks a scalar.
static void step_in_shared(Scalariser *s, Address *address, IrValue index) {
    const IrType *type = address->type;
    bool is_row_major = s->module->options->row_major;
    if (type->kind == IR_TYPE_MATRIX) {
        offset_add(s, &address->offset, index, is_row_major ? type->element->count : 1);
        address->lane_stride = is_row_major ? 1 : type->count;
        return;
    }
    if (address->lane_stride) {
        offset_add(s, &address->offset, index, address->lane_stride);
        index = offset_value(s, address->offset);
    }
    if (address->lane_stride && has_vectors(s)) {
        IrValue vector = ir_with_number(s->b, IR_DIVIDE, index, type->count);
        address->base = ir_access(s->b, address->base, vector);
        index = ir_with_number(s->b, IR_REMAINDER, index, type->count);
    }
    uint64_t member = 0;
    ir_scalar_constant(s->module, index, &member);
    const IrType *pointer = ir_pointer_type(s->module, ir_type_of(s->b, address->base)->space,
                                            ir_part_type(type, (uint32_t)member));
    address->base = IR_EMIT(s->b, IR_ACCESS, pointer, 0, address->base, index);
}

bool address_has_lanes_apart(const Address *address) {
    return address->leaves[1] != IR_NONE;
}

void step_in_variable(Scalariser *s, Address *address, IrValue index) {
    const IrType *type = address->type;
    if (address->kind == ADDRESS_SHARED) {
        step_in_shared(s, address, index);
    } else if (type->kind == IR_TYPE_STRUCT) {
        uint64_t member = ir_constant(s->module, index)->bits;
        const IrType *part = type->members[member].type;
        address->leaves += (size_t)scalarise_measure(s, type)->leaf_starts[member] * LEAF_POINTERS;
        if (part->kind == IR_TYPE_STRUCT && scalarise_measure(s, part)->leaf_count > 0 &&
            ir_type_of(s->b, *address->leaves)->element == part)
            *address = address_of_shared(s, *address->leaves);
    } else if (ir_is_long_vector(type)) {
        IrValue vector = address_pointer(s, address);
        // What is out of range goes to a variable that nothing else sees.
        vector = vector ? vector : ir_variable(s->b, leaf_element(s, type), 0);
        *address = address_of_shared(s, ir_access(s->b, vector, index));
    } else if (type->kind == IR_TYPE_VECTOR && address_has_lanes_apart(address)) {
        address->leaves += ir_constant(s->module, index)->bits % type->count;
    } else {
        address->offset.scale *= type->count;
        address->offset.constant *= type->count;
        offset_add(s, &address->offset, index, 1);
    }
}

IrValue address_pointer(Scalariser *s, const Address *address) {
    if (address->kind == ADDRESS_SHARED)
        return address->base;
    IrValue leaf = *address->leaves;
    const IrType *type = ir_type_of(s->b, leaf)->element;
    uint32_t count = type->kind == IR_TYPE_ARRAY ? type->count : 1;
    if (!address->offset.dynamic && address->offset.constant >= count)
        return IR_NONE;
    return count == 1 ? leaf : ir_access(s->b, leaf, offset_value(s, address->offset));
}

// Moves one lane, or one vector in shared memory.
static void transfer_through(Scalariser *s, IrValue pointer, const IrType *type, IrValue *lanes,
                             bool is_store) {
    uint32_t count = lanes_count(s, type);
    if (!ir_is_lanes(type)) {
        if (is_store)
            ir_store(s->b, pointer, lanes[0]);
        else
            lanes[0] = ir_load(s->b, pointer);
    } else if (is_store) {
        IrValue *stored = lanes_new(s, count);
        for (uint32_t i = 0; i < count; i++)
            stored[i] = ir_convert(s->b, lanes[i], ir_type_of(s->b, pointer)->element->scalar);
        ir_store(s->b, pointer, lanes_pack(s, stored, count));
    } else {
        IrValue loaded = ir_load(s->b, pointer);
        for (uint32_t i = 0; i < count; i++)
            lanes[i] = ir_convert(s->b, count == 1 ? loaded : ir_extract(s->b, loaded, i),
                                  lane_scalar(type->scalar));
    }
}

bool transfer_variable(Scalariser *s, const Address *address, IrValue *lanes, bool is_store) {
    const IrType *type = address->type;
    bool is_whole_vector = type->kind == IR_TYPE_VECTOR && address->kind == ADDRESS_SHARED &&
                           has_vectors(s) && !address->lane_stride;
    if (ir_is_composite(type) && !is_whole_vector && !ir_is_long_vector(type))
        return false;
    IrValue pointer = address->kind == ADDRESS_QUERY ? IR_NONE : address_pointer(s, address);
    if (pointer)
        transfer_through(s, pointer, type, lanes, is_store);
    else if (!is_store)
        lanes[0] = address->base ? address->base : ir_constant_zero(s->module, lane_type(s, type));
    return true;
}

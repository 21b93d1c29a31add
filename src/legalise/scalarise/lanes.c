// Counts, lists and converts the lanes of values.
#include "ir/fold.h"
#include "legalise/scalarise/scalariser.h"

enum { MAX_LANES = 1 << 20 };

_Noreturn void scalarise_unsupported(const Scalariser *s, const char *what) {
    job_fatal(s->job, s->b->loc, "%s is not supported in %s", what,
              s->module->options->target->name);
}

static uint32_t saturate(uint64_t count) {
    return count > UINT32_MAX ? UINT32_MAX : (uint32_t)count;
}

static Measure measure(Scalariser *s, const IrType *type) {
    if (ir_has_elements(type) && !ir_is_long_vector(type)) {
        Measure whole = *scalarise_measure(s, type->element);
        whole.lane_count = saturate((uint64_t)whole.lane_count * type->count);
        return whole;
    }
    if (type->kind != IR_TYPE_STRUCT)
        return (Measure){.is_known = true,
                         .holds_query = type->kind == IR_TYPE_RAY_QUERY,
                         .lane_count = 1,
                         .leaf_count = 1};
    Measure whole = {.is_known = true,
                     .lane_starts = NEW_ARRAY(&s->job->arena, uint32_t, type->count),
                     .leaf_starts = NEW_ARRAY(&s->job->arena, uint32_t, type->count)};
    for (uint32_t i = 0; i < type->count; i++) {
        const Measure *member = scalarise_measure(s, type->members[i].type);
        whole.lane_starts[i] = whole.lane_count;
        whole.leaf_starts[i] = whole.leaf_count;
        whole.lane_count = saturate((uint64_t)whole.lane_count + member->lane_count);
        whole.leaf_count = saturate((uint64_t)whole.leaf_count + member->leaf_count);
        whole.holds_query |= member->holds_query;
    }
    return whole;
}

const Measure *scalarise_measure(Scalariser *s, const IrType *type) {
    while (s->measures.count <= type->id)
        vec_push(&s->job->arena, &s->measures, (Measure){0});
    if (!s->measures.items[type->id].is_known) {
        job_descend(s->job, s->b ? s->b->loc : 0);
        Measure found = measure(s, type);
        s->measures.items[type->id] = found;
        job_ascend(s->job);
    }
    return &s->measures.items[type->id];
}

IrScalar lane_scalar(IrScalar scalar) {
    return scalar == IR_MIN_F16   ? IR_F16
           : scalar == IR_MIN_I16 ? IR_I16
           : scalar == IR_MIN_U16 ? IR_U16
                                  : scalar;
}

const IrType *lane_type(const Scalariser *s, const IrType *type) {
    if (!ir_is_numeric(type))
        return type;
    return ir_vector_type(s->module, lane_scalar(type->scalar),
                          ir_is_long_vector(type) ? type->count : 1);
}

IrValue lane_defined(const Scalariser *s, IrValue lane) {
    return ir_is_undefined(s->module, lane) ? ir_constant_zero(s->module, ir_type_of(s->b, lane))
                                            : lane;
}

IrValue lane_pick(Scalariser *s, IrValue index, Lanes lanes, uint32_t count) {
    IrValue picked = lanes[0];
    for (uint32_t i = 1; i < count; i++)
        picked = ir_select(s->b, ir_with_number(s->b, IR_EQUAL, index, i), lanes[i], picked);
    return picked;
}

uint32_t lanes_count(Scalariser *s, const IrType *type) {
    return ir_is_lanes(type) && type->count <= IR_MAX_SHORT_LANES
               ? type->count
               : scalarise_measure(s, type)->lane_count;
}

uint32_t lanes_start(Scalariser *s, const IrType *type, uint32_t index) {
    if (type->kind == IR_TYPE_STRUCT)
        return scalarise_measure(s, type)->lane_starts[index];
    return ir_is_lanes(type) ? index : index * lanes_count(s, type->element);
}

static IrValue *allocate_lanes(Scalariser *s, Arena *arena, uint32_t count) {
    if (count > MAX_LANES)
        job_fatal(s->job, s->b->loc, "this value passes the limit of %d scalars", MAX_LANES);
    return arena_alloc_raw(arena, count * sizeof(IrValue));
}

IrValue *lanes_new(Scalariser *s, uint32_t count) {
    return allocate_lanes(s, &s->job->scratch, count);
}

// Returns the position after the constant's own lanes.
static IrValue *list_constant(Scalariser *s, IrValue value, IrValue *next) {
    IrConstant constant = *ir_constant(s->module, value);
    if (ir_is_long_vector(constant.type)) {
        IrValue *parts = lanes_new(s, constant.type->count);
        for (uint32_t i = 0; i < constant.type->count; i++)
            list_constant(s, ir_constant_part(s->module, value, i), parts + i);
        *next = ir_constant_composite(s->module, lane_type(s, constant.type), parts);
        return next + 1;
    }
    if (ir_is_composite(constant.type)) {
        uint32_t count = lanes_count(s, constant.type) > 0 ? constant.type->count : 0;
        for (uint32_t i = 0; i < count; i++)
            next = list_constant(s, ir_constant_part(s->module, value, i), next);
        return next;
    }
    const IrType *type = lane_type(s, constant.type);
    if (type->kind == IR_TYPE_HIT_OBJECT)
        *next = ir_constant_zero(s->module, type);
    else if (constant.kind == IR_CONSTANT_UNDEFINED || type->kind != IR_TYPE_SCALAR)
        *next = ir_undefined(s->module, type);
    else if (constant.kind == IR_CONSTANT_SCALAR && type == constant.type)
        *next = value;
    else
        *next = ir_constant_bits(
            s->module, type, ir_convert_scalar(constant.type->scalar, type->scalar, constant.bits));
    return next + 1;
}

Lanes lanes_of_constant(Scalariser *s, IrValue constant) {
    uint32_t index = ir_value_index(constant);
    while (s->constants.count <= index)
        vec_push(&s->job->arena, &s->constants, NULL);
    if (!s->constants.items[index]) {
        IrValue *lanes =
            allocate_lanes(s, &s->job->arena, lanes_count(s, source_type(s, constant)));
        list_constant(s, constant, lanes);
        s->constants.items[index] = lanes;
    }
    return s->constants.items[index];
}

IrValue lanes_pack(Scalariser *s, Lanes lanes, uint32_t count) {
    if (count == 1)
        return lanes[0];
    const IrType *type = ir_vector_type(s->module, ir_type_of(s->b, lanes[0])->scalar, count);
    return ir_construct(s->b, type, lanes, count);
}

IrValue *lanes_extract(Scalariser *s, IrValue vector) {
    uint32_t count = ir_type_of(s->b, vector)->count;
    IrValue *lanes = lanes_new(s, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = ir_extract(s->b, vector, i);
    return lanes;
}

IrValue *lanes_unpack(Scalariser *s, IrValue value) {
    const IrType *type = ir_type_of(s->b, value);
    bool is_one_lane = type->kind != IR_TYPE_VECTOR || ir_is_long_vector(type);
    return is_one_lane ? COPY_ARRAY(&s->job->scratch, &value, 1) : lanes_extract(s, value);
}

// Bits. A 64-bit scalar is cast to and from its pair of words, which targets have ops for, and a
// word is taken apart and put together with shifts.

static IrScalar stored_scalar(IrScalar scalar) {
    return scalar == IR_MIN_F16   ? IR_F32
           : scalar == IR_MIN_I16 ? IR_I32
           : scalar == IR_MIN_U16 ? IR_U32
                                  : scalar;
}

static IrValue cast_to(Scalariser *s, IrValue value, IrScalar scalar, uint32_t lanes) {
    return ir_bitcast(s->b, value, ir_vector_type(s->module, scalar, lanes));
}

// The `width` bits of a scalar that start at bit `first`.
static IrValue bits_of(Scalariser *s, IrValue value, uint32_t first, uint32_t width) {
    uint32_t whole = ir_scalar_bits(ir_type_of(s->b, value)->scalar);
    if (whole == width)
        return value;
    if (whole == 64)
        return bits_of(s, ir_extract(s->b, cast_to(s, value, IR_U32, 2), first / 32), first % 32,
                       width);
    IrValue word = cast_to(s, value, IR_U32, 1);
    return ir_convert(s->b, ir_with_number(s->b, IR_SHIFT_RIGHT, word, first), IR_U16);
}

// The scalar `to`, made of as many lanes as fill it.
static IrValue join(Scalariser *s, Lanes lanes, IrScalar from, IrScalar to) {
    uint32_t count = ir_scalar_bits(to) / ir_scalar_bits(from);
    if (count == 1)
        return cast_to(s, ir_convert(s->b, lanes[0], from), to, 1);
    IrScalar half = ir_scalar_bits(to) == 64 ? IR_U32 : IR_U16;
    IrValue low = ir_convert(s->b, join(s, lanes, from, half), IR_U32);
    IrValue high = ir_convert(s->b, join(s, lanes + count / 2, from, half), IR_U32);
    if (half == IR_U32)
        return cast_to(s, lanes_pack(s, (IrValue[]){low, high}, 2), to, 1);
    high = ir_with_number(s->b, IR_SHIFT_LEFT, high, 16);
    return cast_to(s, ir_binary(s->b, IR_OR, low, high), to, 1);
}

void lanes_reinterpret(Scalariser *s, Lanes lanes, IrScalar from, IrValue *result, IrScalar to,
                       uint32_t to_count) {
    IrScalar source = stored_scalar(from), target = stored_scalar(to);
    uint32_t from_bits = ir_scalar_bits(source), to_bits = ir_scalar_bits(target);
    for (uint32_t i = 0; i < to_count; i++) {
        Lanes first = lanes + i * to_bits / from_bits;
        IrValue bits = from_bits < to_bits ? join(s, first, source, target)
                                           : bits_of(s, ir_convert(s->b, *first, source),
                                                     i * to_bits % from_bits, to_bits);
        bits = cast_to(s, bits, target, ir_type_of(s->b, bits)->count);
        result[i] = ir_convert(s->b, bits, lane_scalar(to));
    }
}

// Refuses the types that are too large or too deep for a browser.
#include "text/wgsl/types.h"

enum { MAX_DEPTH = 60, MAX_ELEMENTS = 65535, UNIFORM_ROW = 16 };

static uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static Measure measure(Printer *printer, const IrType *type);

static Measure measure_parts(Printer *printer, const IrType *type) {
    bool is_array = type->kind == IR_TYPE_ARRAY;
    Measure whole = {.longest = is_array ? type->count : 0,
                     .is_unsized = is_array && type->count == 0};
    for (uint32_t i = 0; i < (is_array ? 1 : type->count); i++) {
        const IrType *part_type = ir_part_type(type, i);
        Measure part = measure(printer, part_type);
        if (part.is_unsized &&
            (is_array || i + 1 < type->count || part_type->kind != IR_TYPE_ARRAY))
            print_refuse(printer, "an unsized array that does not end its buffer's own struct");
        if (is_array)
            whole.size = max_u64(part.size, type->stride) * max_u32(type->count, 1);
        else if (type->has_layout)
            whole.size = max_u64(whole.size, type->members[i].offset + part.size);
        else
            whole.size += part.size;
        whole.depth = max_u32(whole.depth, part.depth);
        whole.longest = max_u32(whole.longest, part.longest);
        whole.is_unsized |= part.is_unsized;
        whole.has_halves |= part.has_halves;
    }
    whole.depth++;
    return whole;
}

static Measure measure(Printer *printer, const IrType *type) {
    if (!ir_is_aggregate(type)) {
        const IrType *column = type->kind == IR_TYPE_MATRIX ? type->element : type;
        uint32_t size = (column->count == 3 ? 4 : column->count) * wgsl_scalar_size(type->scalar);
        return (Measure){.size = (uint64_t)size * (column == type ? 1 : type->count),
                         .has_halves = type->scalar == IR_F16};
    }
    Measure *known = &wgsl_of(printer)->types[type->id].measure;
    if (known->depth > 0)
        return *known;
    job_descend(printer->job, printer->loc);
    *known = measure_parts(printer, type);
    job_ascend(printer->job);
    if (known->depth > MAX_DEPTH)
        print_refuse(printer, "types that nest past the limit of %u levels", MAX_DEPTH);
    if (known->size > UINT32_MAX)
        print_refuse(printer, "a type that passes the limit of 4 GiB");
    return *known;
}

Measure wgsl_check_limits(Printer *printer, const IrType *type, IrSpace space) {
    Measure whole = measure(printer, type);
    if (space == IR_SPACE_STORAGE || space == IR_SPACE_STORAGE_READ)
        return whole;
    if (whole.is_unsized)
        print_refuse(printer, "an unsized array outside a storage buffer");
    bool is_constant_buffer = space == IR_SPACE_UNIFORM || space == IR_SPACE_PUSH_CONSTANT;
    if (whole.longest > MAX_ELEMENTS ||
        (is_constant_buffer && whole.size / UNIFORM_ROW >= MAX_ELEMENTS))
        print_refuse(printer,
                     "an array outside a storage buffer that passes the limit of %u elements",
                     MAX_ELEMENTS);
    return whole;
}

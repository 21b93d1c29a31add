// The floating-point expressions of a random program.
//
// The optimiser may reorder those that are not `precise`, so they start from whole numbers of at
// most 4, and are too short ever to round. The precise ones start from large numbers and sevenths.
#include "generator.h"

enum { MAX_DEPTH = 2 };

static const char *operation(Generator *generator) {
    static const char *const ops[] = {"add",      "add", "subtract", "multiply",
                                      "multiply", "min", "max"};
    return ops[below(generator, COUNT_OF(ops))];
}

static Name small_float(Generator *generator) {
    if (below(generator, 4) == 0)
        return define(generator, "f32 = convert i32(%d)", (int)below(generator, 7) - 2);
    Name any = scalar(generator, 0);
    return define(generator, "f32 = convert %%%u",
                  define(generator, "u32 = and %%%u, u32(3)", any));
}

static Name float_scalar(Generator *generator, int depth) {
    uint32_t choice = depth > 0 ? below(generator, 10) : UINT32_MAX;
    if (choice > 8)
        return small_float(generator);
    if (choice == 0) {
        Name a = float_vector(generator, depth - 1), b = float_vector(generator, 0);
        return define(generator, "f32 = dot %%%u, %%%u", a, b);
    }
    Name a = float_scalar(generator, depth - 1);
    if (choice == 1)
        return define(generator, "f32 = %s %%%u", below(generator, 2) ? "negate" : "abs", a);
    if (choice == 2)
        return define(generator, "f32 = divide %%%u, f32(2)", a);
    Name b = float_scalar(generator, depth - 1);
    if (choice > 4)
        return define(generator, "f32 = %s %%%u, %%%u", operation(generator), a, b);
    Name c = small_float(generator);
    if (choice == 3)
        return define(generator, "f32 = %s %%%u, %%%u, %%%u", below(generator, 2) ? "mad" : "lerp",
                      a, b, c);
    a = define(generator, "f32 = multiply %%%u, %%%u", a, c);
    b = define(generator, "f32 = multiply %%%u, %%%u", c, b);
    return define(generator, "f32 = %s %%%u, %%%u", below(generator, 2) ? "add" : "subtract", a, b);
}

static Name matrix(Generator *generator) {
    Name a = float_vector(generator, 0), b = float_vector(generator, 0);
    Name whole =
        define(generator, "f32x4x4 = construct %%%u, f32x4(1, 0, 2, -1), %%%u, %%%u", a, b, a);
    return below(generator, 4) ? whole : define(generator, "f32x4x4 = transpose %%%u", whole);
}

static Name transformed(Generator *generator) {
    Name by = matrix(generator), point = float_vector(generator, 0);
    for (uint32_t count = below(generator, 3); count > 0; count--)
        by = define(generator, "f32x4x4 = matrix_multiply %%%u, %%%u", by, matrix(generator));
    bool is_row = below(generator, 2);
    return define(generator, "f32x4 = matrix_multiply %%%u, %%%u", is_row ? point : by,
                  is_row ? by : point);
}

Name float_vector(Generator *generator, int depth) {
    if (depth == MAX_DEPTH && below(generator, 2))
        return transformed(generator);
    uint32_t choice = below(generator, depth > 0 ? 7 : 3);
    if (choice == 0)
        return define(generator, "f32x4 = load %%floats");
    if (choice == 1) {
        Name any = vector(generator, 0);
        return define(generator, "f32x4 = convert %%%u",
                      define(generator, "u32x4 = and %%%u, u32x4(3, 3, 3, 3)", any));
    }
    if (choice == 2) {
        Name lane = small_float(generator);
        return define(generator, "f32x4 = construct %%%u, %%%u, %%%u, %%%u", lane, lane, lane,
                      lane);
    }
    Name a = float_vector(generator, depth - 1), b = float_vector(generator, depth - 1);
    return define(generator, "f32x4 = %s %%%u, %%%u", operation(generator), a, b);
}

static Name precise_float(Generator *generator, int depth) {
    if (depth == 0 && below(generator, 2))
        return define(generator, "f32 = divide precise f32(%u), f32(7)", below(generator, 9));
    if (depth == 0) {
        Name any = scalar(generator, 0);
        return define(generator, "f32 = convert precise %%%u",
                      define(generator, "u32 = and %%%u, u32(16383)", any));
    }
    Name a = precise_float(generator, depth - 1),
         b = precise_float(generator, (int)below(generator, (uint32_t)depth));
    // Not `min` or `max`, which may give either zero.
    static const char *const ops[] = {"add", "subtract", "multiply"};
    return define(generator, "f32 = %s precise %%%u, %%%u", ops[below(generator, COUNT_OF(ops))], a,
                  b);
}

Name from_floats(Generator *generator, int depth) {
    uint32_t choice = below(generator, 4);
    if (choice == 0)
        return define(generator, "u32 = bitcast %%%u", precise_float(generator, depth > 1 ? 3 : 2));
    Name value =
        choice == 1 ? float_vector(generator, MAX_DEPTH) : float_scalar(generator, MAX_DEPTH);
    if (choice == 1)
        value = define(generator, "f32 = extract[%u] %%%u", below(generator, 4), value);
    value = define(generator, "f32 = multiply %%%u, f32(4)", value);
    value = define(generator, "f32 = round %%%u", value); // for a divisor that has been combined
    return define(generator, "u32 = convert %%%u", define(generator, "i32 = convert %%%u", value));
}

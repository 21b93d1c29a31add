// The integer expressions of a random program, and the memory that they read.
#include "generator.h"

// The same choice at most places, so that a fair share of the variables can be promoted.
static const char *index_below_four(Generator *generator, int depth) {
    if (below(generator, 8) > 0)
        return str_format(generator->text.arena, "u32(%u)", below(generator, 4));
    Name any = scalar(generator, depth - 1);
    return str_format(generator->text.arena, "%%%u",
                      define(generator, "u32 = and %%%u, u32(3)", any));
}

static const char *part(Generator *generator, const char *space, const char *whole, int depth) {
    const char *index = index_below_four(generator, depth);
    Name name = define(generator, "*%s u32 = access %s, %s", space, whole, index);
    return str_format(generator->text.arena, "%%%u", name);
}

static const char *element(Generator *generator, int depth) {
    const char *index = index_below_four(generator, depth);
    return str_format(generator->text.arena, "%%%u",
                      define(generator, "*function u32x4 = access %%vectors, %s", index));
}

// A sum whose constant may wrap round, and that is below four all the same.
static Name shifted_index(Generator *generator, int depth) {
    static const char *const forms[][2] = {{"or", "0xfffffffe"}, {"and", "1"}};
    const char *const *form = forms[below(generator, 2)];
    Name index = scalar(generator, depth - 1);
    index = define(generator, "u32 = %s %%%u, u32(%s)", form[0], index, form[1]);
    return define(generator, "u32 = add %%%u, u32(2)", index);
}

static const char *tile_row(Generator *generator, int depth) {
    Name row = shifted_index(generator, depth);
    return str_format(generator->text.arena, "%%%u",
                      define(generator, "*workgroup [4 x u32] = access @tile, %%%u", row));
}

const char *place(Generator *generator, int depth) {
    static const char *const wholes[] = {"%vector", "%array", "%s.v", "%s.a", "%t.v", "%t.a"};
    switch (below(generator, 13)) {
    case 12:
        return part(generator, "workgroup", tile_row(generator, depth), depth);
    case 10:
        return part(generator, "storage", "%data", depth);
    case 11:
        return part(generator, "function", element(generator, depth), depth);
    case 0:
        return "%s.x";
    case 1:
        return generator->function + 1 < FUNCTION_COUNT ? "%inout" : "%t.x";
    case 2:
        return below(generator, 2) ? "@static" : part(generator, "workgroup", "@shared", depth);
    case 3:
    case 4:
    case 5:
        return part(generator, "function", wholes[below(generator, COUNT_OF(wholes))], depth);
    default:
        return str_format(generator->text.arena, "%%x%u", below(generator, SCALAR_COUNT));
    }
}

static const char *comparison(Generator *generator) {
    static const char *const tests[] = {"less",          "equal",   "not_equal",
                                        "greater_equal", "greater", "less_equal"};
    return tests[below(generator, COUNT_OF(tests))];
}

Name condition(Generator *generator, int depth) {
    if (depth > 0 && below(generator, 3) == 0) {
        Name first = condition(generator, depth - 1), label = ++generator->next_name;
        line(generator, "%%%u = if %%%u", label, first);
        Name second = condition(generator, depth - 1);
        line(generator, "exit %%%u, %%%u\nelse\nexit %%%u, %s\nend", label, second, label,
             below(generator, 2) ? "true" : "false");
        return define(generator, "bool = result");
    }
    if (depth > 0 && below(generator, 8) == 0) {
        Name inner = condition(generator, depth - 1);
        return define(generator, "bool = not %%%u", inner);
    }
    if (depth > 0 && below(generator, 8) == 0) {
        Name a = condition(generator, depth - 1), b = condition(generator, depth - 1);
        return define(generator, "bool = %s %%%u, %%%u", below(generator, 2) ? "and" : "or", a, b);
    }
    // Many compare the same few values, so that one decides another.
    uint32_t choice = below(generator, 4);
    Name value = choice == 0 ? define(generator, "u32 = shift_right %%first, u32(30)")
                             : scalar(generator, depth);
    if (choice > 1)
        value = define(generator, "u32 = and %%%u, u32(3)", value);
    const char *test = comparison(generator);
    return define(generator, "bool = %s %%%u, u32(%u)", test, value, below(generator, 4));
}

static const char *arithmetic(Generator *generator) {
    static const char *const ops[] = {"add", "add", "subtract", "multiply", "xor",
                                      "xor", "or",  "and",      "min"};
    return ops[below(generator, COUNT_OF(ops))];
}

// A step or two with constants, in some type of integer.
static Name with_constants(Generator *generator, Name value) {
    static const char *const types[] = {"u32", "u32", "u32", "i32", "i32", "u64", "i64"};
    static const char *const ops[] = {
        "and",        "and",         "or",          "xor",    "add",       "subtract", "multiply",
        "shift_left", "shift_right", "shift_right", "divide", "remainder", "min",      "max"};
    static const uint8_t numbers[] = {1, 2, 3, 4, 7, 8, 12, 15, 16, 24, 28, 31};
    const char *type = types[below(generator, COUNT_OF(types))];
    if (strcmp(type, "u32") != 0)
        value = define(generator, "%s = convert %%%u", type, value);
    for (uint32_t count = 1 + below(generator, 3); count > 0; count--) {
        const char *op = ops[below(generator, COUNT_OF(ops))];
        value = define(generator, "%s = %s %%%u, %s(%u)", type, op, value, type,
                       numbers[below(generator, COUNT_OF(numbers))]);
    }
    return strcmp(type, "u32") != 0 ? define(generator, "u32 = convert %%%u", value) : value;
}

// What would fault if it left the `if` around it.
static Name guarded(Generator *generator, Name value) {
    bool divides = below(generator, 2);
    value = define(generator, "u32 = and %%%u, u32(%u)", value,
                   divides ? 1 : 2 * RANDOM_BUFFER_WORDS - 1);
    Name test = define(generator, "bool = %s %%%u, u32(%u)", divides ? "greater" : "less", value,
                       divides ? 0 : RANDOM_BUFFER_WORDS);
    Name label = ++generator->next_name;
    line(generator, "%%%u = if %%%u", label, test);
    if (divides)
        value = define(generator, "u32 = divide %%first, %%%u", value);
    else
        value = define(generator, "u32 = load %%%u",
                       define(generator, "*storage_read u32 = access %%list, %%%u", value));
    line(generator, "exit %%%u, %%%u\nelse\nexit %%%u, u32(1)\nend", label, value, label);
    return define(generator, "u32 = result");
}

// A bound in each arm of an `if` whose test may have settled it.
static Name bounded(Generator *generator, Name value) {
    value = define(generator, "u32 = and %%%u, u32(3)", value);
    const char *op = comparison(generator);
    Name test = define(generator, "bool = %s %%%u, u32(%u)", op, value, below(generator, 4));
    Name label = ++generator->next_name;
    line(generator, "%%%u = if %%%u", label, test);
    for (int arm = 0; arm < 2; arm++) {
        op = below(generator, 2) ? "min" : "max";
        Name bound = define(generator, "u32 = %s %%%u, u32(%u)", op, value, below(generator, 4));
        line(generator, "exit %%%u, %%%u\n%s", label, bound, arm == 0 ? "else" : "end");
    }
    return define(generator, "u32 = result");
}

static Name call(Generator *generator, int depth) {
    Name argument = scalar(generator, depth - 1);
    const char *pointer = below(generator, 2) ? "%x0" : part(generator, "function", "%t.a", 0);
    return define(generator, "u32 = call[@f%u] %%%u, %s", below(generator, generator->function),
                  argument, pointer);
}

static Name leaf(Generator *generator, int depth) {
    uint32_t choice = below(generator, 10);
    const Label *label = &generator->labels[below(generator, generator->depth + 1)];
    if (choice == 0)
        return define(generator, "u32 = convert i32(%d)", (int)below(generator, 5) - 1);
    if (choice <= 2 && label->counter)
        return define(generator, "u32 = load %%%u", label->counter);
    if (choice == 8) {
        Name row =
            define(generator, "*uniform u32x4 = access %%constants, u32(%u)", below(generator, 2));
        const char *whole = str_format(generator->text.arena, "%%%u", row);
        return define(generator, "u32 = load %s", part(generator, "uniform", whole, depth));
    }
    const char *pointer = choice == 3   ? part(generator, "private", "@table", depth)
                          : choice == 4 ? part(generator, "input", "@in", depth)
                          : choice == 5 ? part(generator, "function", "%copy", depth)
                                        : place(generator, depth);
    return define(generator, "u32 = load %s", pointer);
}

Name scalar(Generator *generator, int depth) {
    uint32_t choice = depth > 0 ? below(generator, 20) : UINT32_MAX;
    if (choice == 0 && generator->function > 0)
        return call(generator, depth);
    if (choice == 1) {
        Name whole = vector(generator, depth);
        return define(generator, "u32 = extract[%u] %%%u", below(generator, 4), whole);
    }
    if (choice == 2) {
        Name test = condition(generator, depth - 1);
        return define(generator, "u32 = convert %%%u", test);
    }
    if (choice >= 12 && choice <= 14)
        return with_constants(generator, scalar(generator, depth - 1));
    if (choice == 15)
        return guarded(generator, scalar(generator, depth - 1));
    if (choice == 16)
        return bounded(generator, scalar(generator, depth - 1));
    if (choice > 16 && depth > 0)
        return from_floats(generator, depth);
    if (choice > 8)
        return leaf(generator, depth);
    Name a = scalar(generator, depth - 1), b = scalar(generator, depth - 1);
    if (choice > 3)
        return define(generator, "u32 = %s %%%u, %%%u", arithmetic(generator), a, b);
    Name test = condition(generator, depth - 1);
    return define(generator, "u32 = select %%%u, %%%u, %%%u", test, a, b);
}

Name vector(Generator *generator, int depth) {
    static const char *const wholes[] = {"%vector", "%s.v", "%t.v"};
    uint32_t choice = depth > 0 ? below(generator, 6) : UINT32_MAX;
    if (choice > 4)
        return define(generator, "u32x4 = load %s", wholes[below(generator, COUNT_OF(wholes))]);
    Name a = vector(generator, depth - 1);
    Name b = choice < 2 ? scalar(generator, depth - 1) : vector(generator, depth - 1);
    uint32_t lanes = below(generator, UINT32_MAX) & 0x07070707;
    if (choice == 0)
        return define(generator, "u32x4 = insert[%u] %%%u, %%%u", lanes % 4, a, b);
    if (choice == 1) {
        Name pair =
            define(generator, "u32x2 = shuffle[%u] %%%u, u32x4(5, 6, 7, 8)", lanes & UINT16_MAX, a);
        return define(generator, "u32x4 = construct %%%u, %%%u, u32(9)", b, pair);
    }
    if (choice == 2)
        return define(generator, "u32x4 = %s %%%u, %%%u", arithmetic(generator), a, b);
    return define(generator, "u32x4 = shuffle[%u] %%%u, %%%u", lanes, a, b);
}

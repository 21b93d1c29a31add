// Writes random programs in the style of a front end: variables, loads and stores, and structured
// control flow with jumps to any enclosing construct.
#include "../unit/check.h"
#include "random.h"

enum { FUNCTION_COUNT = 4, MAX_NESTING = 4, SCALAR_COUNT = 3 };

// Values are named by numbers.
typedef uint32_t Name;

typedef struct Label {
    Name name;
    Name counter; // of a loop
    bool is_exited, is_continued;
} Label;

typedef struct Generator {
    Text text;
    uint64_t random;
    Name next_name;
    uint32_t function; // it may call those before it; the last is the entry point
    Label labels[MAX_NESTING + 1];
    uint32_t depth;
} Generator;

static Name scalar(Generator *generator, int depth);
static Name vector(Generator *generator, int depth);
static bool statements(Generator *generator);

static uint32_t below(Generator *generator, uint32_t limit) {
    return (uint32_t)(check_random(&generator->random) >> 33) % limit;
}

static void line(Generator *generator, const char *format, ...) PRINTF_LIKE(2, 3);
static Name define(Generator *generator, const char *format, ...) PRINTF_LIKE(2, 3);

static void line(Generator *generator, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_vformat(&generator->text, format, values);
    va_end(values);
    text_putc(&generator->text, '\n');
}

// The format is what follows "%name: ".
static Name define(Generator *generator, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_format(&generator->text, "%%%u: ", ++generator->next_name);
    text_vformat(&generator->text, format, values);
    va_end(values);
    text_putc(&generator->text, '\n');
    return generator->next_name;
}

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

static const char *place(Generator *generator, int depth) {
    static const char *const wholes[] = {"%vector", "%array", "%s.v", "%s.a", "%t.v", "%t.a"};
    switch (below(generator, 10)) {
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

static Name condition(Generator *generator, int depth) {
    static const char *const tests[] = {"less", "equal", "not_equal", "greater_equal"};
    if (depth > 0 && below(generator, 5) == 0) {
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
    Name any = scalar(generator, depth), low = define(generator, "u32 = and %%%u, u32(3)", any);
    const char *test = tests[below(generator, COUNT_OF(tests))];
    return define(generator, "bool = %s %%%u, u32(%u)", test, low, below(generator, 3));
}

static const char *arithmetic(Generator *generator) {
    static const char *const ops[] = {"add", "add", "subtract", "multiply", "xor",
                                      "xor", "or",  "and",      "min"};
    return ops[below(generator, COUNT_OF(ops))];
}

static Name call(Generator *generator, int depth) {
    Name argument = scalar(generator, depth - 1);
    const char *pointer = below(generator, 2) ? "%x0" : part(generator, "function", "%t.a", 0);
    return define(generator, "u32 = call[@f%u] %%%u, %s", below(generator, generator->function),
                  argument, pointer);
}

static Name leaf(Generator *generator, int depth) {
    uint32_t choice = below(generator, 8);
    const Label *label = &generator->labels[below(generator, generator->depth + 1)];
    if (choice == 0)
        return define(generator, "u32 = convert i32(%d)", (int)below(generator, 5) - 1);
    if (choice <= 2 && label->counter)
        return define(generator, "u32 = load %%%u", label->counter);
    const char *pointer = choice == 3   ? part(generator, "private", "@table", depth)
                          : choice == 4 ? part(generator, "input", "@in", depth)
                          : choice == 5 ? part(generator, "function", "%copy", depth)
                                        : place(generator, depth);
    return define(generator, "u32 = load %s", pointer);
}

static Name scalar(Generator *generator, int depth) {
    uint32_t choice = depth > 0 ? below(generator, 12) : UINT32_MAX;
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
    if (choice > 8)
        return leaf(generator, depth);
    Name a = scalar(generator, depth - 1), b = scalar(generator, depth - 1);
    if (choice > 3)
        return define(generator, "u32 = %s %%%u, %%%u", arithmetic(generator), a, b);
    Name test = condition(generator, depth - 1);
    return define(generator, "u32 = select %%%u, %%%u, %%%u", test, a, b);
}

static Name vector(Generator *generator, int depth) {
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

static Label *open_label(Generator *generator) {
    Label *label = &generator->labels[++generator->depth];
    *label = (Label){.name = ++generator->next_name};
    return label;
}

static void region(Generator *generator, Label *label) {
    if (!statements(generator))
        return;
    line(generator, "exit %%%u", label->name);
    label->is_exited = true;
}

static bool close_label(Generator *generator) {
    bool is_exited = generator->labels[generator->depth--].is_exited;
    line(generator, "%s", is_exited ? "end" : "end\nunreachable");
    return is_exited;
}

static bool if_statement(Generator *generator) {
    Name test = condition(generator, 2);
    Label *label = open_label(generator);
    line(generator, "%%%u = if %%%u", label->name, test);
    region(generator, label);
    line(generator, "else");
    if (below(generator, 2)) {
        region(generator, label);
    } else {
        line(generator, "exit %%%u", label->name);
        label->is_exited = true;
    }
    return close_label(generator);
}

static bool switch_statement(Generator *generator) {
    Name any = scalar(generator, 1), selector = define(generator, "u32 = and %%%u, u32(3)", any);
    Label *label = open_label(generator);
    line(generator, "%%%u = switch %%%u", label->name, selector);
    for (uint32_t i = 0, fallback = below(generator, 3); i < 3; i++) {
        line(generator, "case[%d] u32(%u)", i == fallback, i);
        if (i == 2 || below(generator, 2))
            region(generator, label);
        else if (statements(generator))
            line(generator, "fallthrough %%%u", label->name);
    }
    return close_label(generator);
}

static bool loop_statement(Generator *generator) {
    Name bound = define(generator, "u32 = convert i32(%u)", below(generator, 4));
    if (below(generator, 3) == 0) {
        Name any = scalar(generator, 1);
        bound = define(generator, "u32 = and %%%u, u32(3)", any);
    }
    Name counter = define(generator, "*function u32 = variable");
    line(generator, "store %%%u, u32(0)", counter);
    Label *label = open_label(generator);
    label->counter = counter;
    line(generator, "%%%u = loop[%d]", label->name, below(generator, 2) ? IR_HINT_UNROLL : 0);
    bool tests_first = below(generator, 3) > 0;
    if (tests_first) {
        Name count = define(generator, "u32 = load %%%u", counter);
        Name test = define(generator, "bool = less %%%u, %%%u", count, bound);
        Name guard = ++generator->next_name;
        line(generator, "%%%u = if %%%u\nexit %%%u\nelse\nexit %%%u\nend", guard, test, guard,
             label->name);
        label->is_exited = true;
    }
    if (statements(generator)) {
        line(generator, "continue %%%u", label->name);
        label->is_continued = true;
    }
    line(generator, "continuing");
    if (!label->is_continued) {
        line(generator, "unreachable");
        return close_label(generator);
    }
    Name count = define(generator, "u32 = load %%%u", counter);
    count = define(generator, "u32 = add %%%u, u32(1)", count);
    line(generator, "store %%%u, %%%u", counter, count);
    if (tests_first)
        line(generator, "repeat %%%u, true", label->name);
    else
        line(generator, "repeat %%%u, %%%u", label->name,
             define(generator, "bool = less %%%u, %%%u", count, bound));
    label->is_exited = true;
    return close_label(generator);
}

static void return_statement(Generator *generator) {
    Name value = scalar(generator, 2);
    if (generator->function + 1 < FUNCTION_COUNT)
        line(generator, "return %%%u", value);
    else
        line(generator, "store @out, %%%u\nreturn", value);
}

static void jump_statement(Generator *generator) {
    Label *label = &generator->labels[below(generator, generator->depth + 1)];
    bool continues = label->counter && below(generator, 2);
    if (!label->name) {
        return_statement(generator);
        return;
    }
    line(generator, "%s %%%u", continues ? "continue" : "exit", label->name);
    *(continues ? &label->is_continued : &label->is_exited) = true;
}

static void simple_statement(Generator *generator) {
    static const char *const copies[][3] = {{"$S", "%s", "%t"},
                                            {"$S", "%t", "%s"},
                                            {"[4 x u32]", "%array", "%s.a"},
                                            {"[4 x u32]", "%t.a", "%array"},
                                            {"[4 x u32]", "@table", "%array"}};
    uint32_t choice = below(generator, 10);
    if (choice == 0) {
        const char *const *copy = copies[below(generator, COUNT_OF(copies))];
        Name value = define(generator, "%s = load %s", copy[0], copy[1]);
        if (below(generator, 2))
            simple_statement(generator);
        line(generator, "store %s, %%%u", copy[2], value);
    } else if (choice == 1) {
        Name value = vector(generator, 3);
        line(generator, "store %s, %%%u", below(generator, 2) ? "%vector" : "%s.v", value);
    } else if (choice <= 3) {
        line(generator, "printf %%%u", scalar(generator, 2));
    } else {
        Name value = scalar(generator, 2);
        line(generator, "store %s, %%%u", place(generator, 1), value);
    }
}

// These return whether the position after them is reachable.
static bool statement(Generator *generator) {
    switch (generator->depth < MAX_NESTING ? below(generator, 10 + 3 * generator->depth)
                                           : UINT32_MAX) {
    case 0:
    case 1:
    case 2:
        return if_statement(generator);
    case 3:
    case 4:
        return loop_statement(generator);
    case 5:
        return switch_statement(generator);
    default:
        simple_statement(generator);
        return true;
    }
}

static bool statements(Generator *generator) {
    for (uint32_t count = below(generator, 3) + (generator->depth == 0 ? 3 : 0); count > 0; count--)
        if (!statement(generator))
            return false;
    if (generator->depth == 0 || below(generator, 3) > 0)
        return true;
    jump_statement(generator);
    return false;
}

static void declare_variables(Generator *generator) {
    line(generator, "%%all: [4 x u32] = load @in\n"
                    "%%copy: *function [4 x u32] = variable\nstore %%copy, %%all\n"
                    "%%array: *function [4 x u32] = variable\nstore %%array, %%all\n"
                    "%%vector: *function u32x4 = variable\nstore %%vector, u32x4(1, 2, 3, 4)");
    for (uint32_t i = 0; i < SCALAR_COUNT; i++)
        line(generator, "%%x%u: *function u32 = variable\nstore %%x%u, %%%s", i, i, "first");
    for (const char *name = "st"; *name; name++)
        line(generator,
             "%%%c: *function $S = variable\nstore %%%c, $S((4, 3, 2, 1), zero, 7)\n"
             "%%%c.v: *function u32x4 = access %%%c, u32(0)\n"
             "%%%c.a: *function [4 x u32] = access %%%c, u32(1)\n"
             "%%%c.x: *function u32 = access %%%c, u32(2)",
             *name, *name, *name, *name, *name, *name, *name, *name);
}

Str generate_program(Arena *arena, uint64_t seed) {
    Generator generator = {.text = {.arena = arena}, .random = seed};
    line(&generator, "struct $S { v: u32x4, a: [4 x u32], x: u32 }\n"
                     "global @in: input [4 x u32]\nglobal @out: output u32\n"
                     "global @static: private u32 = u32(5)\nglobal @shared: workgroup [4 x u32]\n"
                     "global @table: private [4 x u32] = [4 x u32](3, 1, 0, 2)");
    for (; generator.function < FUNCTION_COUNT; generator.function++) {
        if (generator.function + 1 < FUNCTION_COUNT)
            line(&generator,
                 "function @f%u(a: u32, b: *function u32) -> u32 flags=%d {\n"
                 "%%first: u32 = argument\n%%inout: *function u32 = argument[1]",
                 generator.function, below(&generator, 8) ? 0 : IR_FUNCTION_NO_INLINE);
        else
            line(&generator, "function @main() {\nstore @shared, [4 x u32](zero)\n"
                             "%%in0: *input u32 = access @in, u32(0)\n%%first: u32 = load %%in0");
        declare_variables(&generator);
        if (statements(&generator))
            return_statement(&generator);
        line(&generator, "}");
    }
    line(&generator, "entry main: stage=compute function=@main");
    return text_finish(&generator.text);
}

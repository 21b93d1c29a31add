// Writes random programs in the style of a front end: variables, loads and stores, and structured
// control flow with jumps to any enclosing construct.
#include "../unit/check.h"
#include "generator.h"

static bool statements(Generator *generator);
static void simple_statement(Generator *generator);
static void jump_statement(Generator *generator);

uint32_t below(Generator *generator, uint32_t limit) {
    return (uint32_t)(check_random(&generator->random) >> 33) % limit;
}

void line(Generator *generator, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_vformat(&generator->text, format, values);
    va_end(values);
    text_putc(&generator->text, '\n');
}

Name define(Generator *generator, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_format(&generator->text, "%%%u: ", ++generator->next_name);
    text_vformat(&generator->text, format, values);
    va_end(values);
    text_putc(&generator->text, '\n');
    return generator->next_name;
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

static void alike_arm(Generator *generator, uint64_t seed, bool starts_alike) {
    Label *label = &generator->labels[generator->depth];
    if (!starts_alike)
        simple_statement(generator);
    uint64_t random = generator->random;
    generator->random = seed;
    simple_statement(generator);
    generator->random = random;
    below(generator, 2);
    if (starts_alike)
        simple_statement(generator);
    line(generator, "exit %%%u", label->name);
    label->is_exited = true;
}

static bool if_statement(Generator *generator) {
    Name test = condition(generator, 2);
    Label *label = open_label(generator);
    line(generator, "%%%u = if %%%u", label->name, test);
    // Now and then both arms start alike, or end alike.
    uint32_t likeness = below(generator, 8);
    uint64_t seed = generator->random;
    if (likeness < 2) {
        alike_arm(generator, seed, likeness == 0);
        line(generator, "else");
        alike_arm(generator, seed, likeness == 0);
        return close_label(generator);
    }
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

// What an inlined function that returns whether it has succeeded comes to. Gives that result.
static Name attempt(Generator *generator) {
    Name block = ++generator->next_name;
    line(generator, "%%%u = block", block);
    for (uint32_t count = 1 + below(generator, 2); count > 0; count--) {
        simple_statement(generator);
        Name test = below(generator, 4) ? condition(generator, 1) : attempt(generator);
        Name label = ++generator->next_name;
        line(generator, "%%%u = if %%%u\nexit %%%u\nelse\nexit %%%u, %s\nend", label, test, label,
             block, below(generator, 4) ? "false" : "true");
    }
    simple_statement(generator);
    line(generator, "exit %%%u, true\nend", block);
    return define(generator, "bool = result");
}

static bool if_attempt_statement(Generator *generator) {
    Name test = attempt(generator);
    if (below(generator, 2))
        test = define(generator, "bool = not %%%u", test);
    Label *label = open_label(generator);
    line(generator, "%%%u = if %%%u", label->name, test);
    if (below(generator, 2))
        region(generator, label);
    else
        jump_statement(generator);
    line(generator, "else\nexit %%%u", label->name);
    label->is_exited = true;
    return close_label(generator);
}

static bool switch_statement(Generator *generator) {
    // Half of them have one selector, so that an outer case may settle it.
    Name selector = below(generator, 2)
                        ? define(generator, "u32 = and %%first, u32(3)")
                        : define(generator, "u32 = and %%%u, u32(3)", scalar(generator, 1));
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

static void head_test(Generator *generator, const Label *loop, Name bound) {
    static const char *const tests[][2] = {{"less", "greater_equal"}, {"less_equal", "greater"}};
    if (below(generator, 4) == 0)
        simple_statement(generator);
    if (below(generator, 4) == 0)
        bound = define(generator, "u32 = and %%%u, u32(3)", scalar(generator, 1));
    Name count = define(generator, "u32 = load %%%u", loop->counter);
    bool leaves_if_true = below(generator, 4) == 0;
    Name test = define(generator, "bool = %s %%%u, %%%u",
                       tests[below(generator, 4) == 0][leaves_if_true], count, bound);
    Name guard = ++generator->next_name;
    line(generator, "%%%u = if %%%u\nexit %%%u\nelse\nexit %%%u\nend", guard, test,
         leaves_if_true ? loop->name : guard, leaves_if_true ? guard : loop->name);
}

static bool loop_statement(Generator *generator) {
    Name bound = define(generator, "u32 = convert i32(%u)", below(generator, 4));
    if (below(generator, 3) == 0) {
        Name any = scalar(generator, 1);
        bound = define(generator, "u32 = and %%%u, u32(3)", any);
    }
    Name counter = define(generator, "*function u32 = variable");
    Name first = below(generator, 4)
                     ? define(generator, "u32 = convert i32(0)")
                     : define(generator, "u32 = and %%first, u32(%u)", below(generator, 4));
    line(generator, "store %%%u, %%%u", counter, first);
    Label *label = open_label(generator);
    label->counter = counter;
    line(generator, "%%%u = loop[%d]", label->name, below(generator, 2) ? IR_HINT_UNROLL : 0);
    bool tests_first = below(generator, 3) > 0;
    if (tests_first) {
        head_test(generator, label, bound);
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
    count = define(generator, "u32 = add %%%u, u32(%u)", count, below(generator, 4) ? 1 : 3);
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
    uint32_t choice = below(generator, 11);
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
        Name value = scalar(generator, 2), log = define(generator, "u32 = load %%log");
        log = define(generator, "u32 = multiply %%%u, u32(31)", log);
        line(generator, "store %%log, %%%u", define(generator, "u32 = add %%%u, %%%u", log, value));
    } else if (choice == 4) {
        Name value = define(generator, "f32x4 = max %%%u, f32x4(-4, -4, -4, -4)",
                            float_vector(generator, 2));
        line(generator, "store %%floats, %%%u",
             define(generator, "f32x4 = min %%%u, f32x4(4, 4, 4, 4)", value));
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
    case 6:
        return if_attempt_statement(generator);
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

#define WORDS "[0 x u32 stride=4]"

static void declare_variables(Generator *generator) {
    line(generator, "%%all: [4 x u32] = load @in\n"
                    "%%copy: *function [4 x u32] = variable\nstore %%copy, %%all\n"
                    "%%array: *function [4 x u32] = variable\nstore %%array, %%all\n"
                    "%%vector: *function u32x4 = variable\nstore %%vector, u32x4(1, 2, 3, 4)");
    line(generator,
         "%%floats: *function f32x4 = variable\nstore %%floats, f32x4(1, -2, 3, 0)\n"
         "%%vectors: *function [4 x u32x4] = variable\n"
         "store %%vectors, [4 x u32x4]((1, 2, 3, 4), (5, 6, 7, 8), (0, 1, 0, 1), (9, 8, 7, 6))");
    line(generator, "%%constants.h: constant_buffer<$C> = load @constants\n"
                    "%%constants: *uniform $C = contents %%constants.h\n"
                    "%%list.h: structured_buffer<" WORDS "> = load @list\n"
                    "%%list: *storage_read " WORDS " = contents %%list.h\n"
                    "%%data.h: structured_buffer<" WORDS " flags=1> = load @data\n"
                    "%%data: *storage " WORDS " = contents %%data.h\n"
                    "%%log: *storage u32 = access %%data, u32(4)");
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
                     "struct $C size=32 { a: u32x4 offset=0, b: u32x4 offset=16 }\n"
                     "global @constants: handle constant_buffer<$C>\n"
                     "global @list: handle structured_buffer<" WORDS ">\n"
                     "global @data: handle structured_buffer<" WORDS " flags=1>\n"
                     "global @in: input [4 x u32]\nglobal @out: output u32\n"
                     "global @static: private u32 = u32(5)\nglobal @shared: workgroup [4 x u32]\n"
                     "global @tile: workgroup [4 x [4 x u32]]\n"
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

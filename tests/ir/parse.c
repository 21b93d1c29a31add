// Reads the IR's text form. Structs and functions may be named before they are declared.
#include "parse.h"

#include "base/number.h"
#include "ir/attributes.h"
#include "ir/fold.h"

typedef struct Parser {
    Job *job;
    IrModule *module;
    const char *start, *at, *end;
    SourceLoc start_loc;
    Map names;  // from a name's key to its value, or to its position, from 1, among its kind
    Map locals; // from an Atom to an instruction of the function being read
    VEC(IrType *) structs;
} Parser;

typedef enum NameKind { NAME_SPECIALISED, NAME_STRUCT, NAME_GLOBAL, NAME_FUNCTION } NameKind;

static const IrType *parse_type(Parser *parser);
static IrValue parse_value(Parser *parser);

static SourceLoc here(const Parser *parser) {
    return parser->start_loc + (SourceLoc)(parser->at - parser->start);
}

static _Noreturn void expected(Parser *parser, const char *what) {
    job_fatal(parser->job, here(parser), "expected %s", what);
}

// The next character after blanks and comments; the end of the text reads as the end of a line.
static char peek(Parser *parser) {
    while (parser->at < parser->end && *parser->at && strchr(" \t\r", *parser->at))
        parser->at++;
    if (parser->at < parser->end && *parser->at == ';')
        while (parser->at < parser->end && *parser->at != '\n')
            parser->at++;
    return (char)(parser->at < parser->end ? *parser->at : '\n');
}

static bool take(Parser *parser, char character) {
    if (peek(parser) != character || parser->at == parser->end)
        return false;
    parser->at++;
    return true;
}

static void expect(Parser *parser, char character) {
    if (!take(parser, character))
        job_fatal(parser->job, here(parser), "expected '%c'", character);
}

static void skip_lines(Parser *parser) {
    while (take(parser, '\n'))
        continue;
}

static Str peek_word(Parser *parser) {
    peek(parser);
    const char *end = parser->at;
    while (end < parser->end && (*end == '_' || *end == '.' || (*end >= '0' && *end <= '9') ||
                                 ((*end | ' ') >= 'a' && (*end | ' ') <= 'z')))
        end++;
    return (Str){parser->at, (size_t)(end - parser->at)};
}

static bool take_word(Parser *parser, Str word) {
    if (!str_equal(peek_word(parser), word))
        return false;
    parser->at += word.length;
    return true;
}

static bool take_key(Parser *parser, const char *key) {
    if (!take_word(parser, str_of(key)))
        return false;
    expect(parser, '=');
    return true;
}

static uint64_t parse_number(Parser *parser) {
    Str word = peek_word(parser), digits = word;
    unsigned base = str_take_prefix(&digits, "0x") ? 16 : 10;
    uint64_t value = 0;
    if (!number_parse_unsigned(digits, base, &value))
        expected(parser, "a number");
    parser->at += word.length;
    return value;
}

static bool take_enumeration(Parser *parser, IrSpelling enumeration, uint32_t *value) {
    Str word;
    for (*value = 0; (word = ir_enumeration_word(enumeration, *value)).length > 0; ++*value)
        if (take_word(parser, word))
            return true;
    return false;
}

static uint32_t parse_enumeration(Parser *parser, IrSpelling enumeration) {
    uint32_t value = 0;
    return take_enumeration(parser, enumeration, &value) ? value : (uint32_t)parse_number(parser);
}

static Atom parse_atom(Parser *parser) {
    if (!take(parser, '"')) {
        Str word = peek_word(parser);
        if (word.length == 0)
            expected(parser, "a name");
        parser->at += word.length;
        return atom_intern(&parser->job->atoms, word);
    }
    Text text = {.arena = &parser->job->arena};
    for (; parser->at < parser->end && *parser->at != '"'; parser->at++) {
        uint64_t byte = (unsigned char)*parser->at;
        if (byte == '\\' && parser->end - parser->at > 2 &&
            number_parse_unsigned((Str){parser->at + 1, 2}, 16, &byte))
            parser->at += 2;
        text_putc(&text, (char)byte);
    }
    expect(parser, '"');
    return atom_intern(&parser->job->atoms, text_finish(&text));
}

// Gives the name's key in Parser.names, whose low half is its Atom.
static uint64_t parse_name(Parser *parser, NameKind kind) {
    expect(parser, "#$@@"[kind]);
    Atom name = parse_atom(parser);
    uint64_t repeats = take(parser, '~') ? parse_number(parser) : 0;
    return repeats << 34 | (uint64_t)kind << 32 | name;
}

static IrValue parse_declared(Parser *parser, NameKind kind) {
    SourceLoc loc = here(parser);
    IrValue value = map_get(&parser->names, parse_name(parser, kind));
    if (!value)
        job_fatal(parser->job, loc, "this name is not declared");
    return value;
}

static IrType *parse_struct_name(Parser *parser) {
    uint64_t key = parse_name(parser, NAME_STRUCT);
    if (!map_get(&parser->names, key)) {
        IrType *type = ir_new_struct(parser->module, (Atom)key, false);
        vec_push(&parser->job->arena, &parser->structs, type);
        map_put(&parser->job->arena, &parser->names, key, parser->structs.count);
    }
    return parser->structs.items[map_get(&parser->names, key) - 1];
}

static IrFunction *parse_function_name(Parser *parser) {
    uint64_t key = parse_name(parser, NAME_FUNCTION);
    if (!map_get(&parser->names, key)) {
        IrFunction *function = ir_new_function(parser->module, (Atom)key, NULL, NULL, 0);
        map_put(&parser->job->arena, &parser->names, key, function->id + 1);
    }
    return parser->module->functions.items[map_get(&parser->names, key) - 1];
}

static void parse_attributes(Parser *parser, IrOwner kind, void *owner) {
    const IrAttribute *attribute = NULL;
    for (uint32_t i = 0; (attribute = ir_attribute(i++)) != NULL;) {
        if (attribute->owner != kind || !take_key(parser, attribute->name))
            continue;
        if (attribute->spelling == IR_SPELL_ATOM)
            ir_attribute_set(attribute, owner, parse_atom(parser));
        else if (attribute->spelling == IR_SPELL_VALUE)
            ir_attribute_set(attribute, owner, parse_value(parser));
        else
            ir_attribute_set(attribute, owner, parse_enumeration(parser, attribute->spelling));
        i = 0;
    }
}

static const IrType *parse_numeric_type(Parser *parser) {
    Str word = peek_word(parser), rest = word;
    for (IrScalar scalar = 0; scalar < IR_SCALAR_COUNT; scalar++) {
        Str name = ir_enumeration_word(IR_SPELL_SCALAR, scalar);
        if (word.length < name.length || memcmp(word.data, name.data, name.length) != 0)
            continue;
        rest = (Str){word.data + name.length, word.length - name.length};
        uint32_t sizes[2] = {1, 0};
        for (int i = 0; i < 2 && str_take_prefix(&rest, "x"); i++)
            for (sizes[i] = 0; rest.length > 0 && *rest.data >= '0' && *rest.data <= '9';
                 rest.length--)
                sizes[i] = min_u32(sizes[i] * 10 + (uint32_t)(*rest.data++ - '0'), UINT16_MAX);
        if (rest.length > 0 || sizes[0] == 0 || sizes[0] > IR_MAX_LANES || sizes[1] > 4)
            break;
        parser->at += word.length;
        return sizes[1] ? ir_matrix_type(parser->module, scalar, sizes[1], sizes[0])
                        : ir_vector_type(parser->module, scalar, sizes[0]);
    }
    expected(parser, "a type");
}

static const IrType *parse_bracketed_type(Parser *parser) {
    IrType type = {0};
    uint32_t kind = 0;
    if (take(parser, '[')) {
        type.kind = IR_TYPE_ARRAY;
        type.count = (uint32_t)parse_number(parser);
        expect(parser, 'x');
        type.element = parse_type(parser);
    } else if (take(parser, '<')) {
        type = *parse_numeric_type(parser);
    } else if (take_word(parser, STR("ray_query"))) {
        expect(parser, '<');
        type.kind = IR_TYPE_RAY_QUERY;
        type.count = (uint32_t)parse_number(parser);
    } else if (take_enumeration(parser, IR_SPELL_RESOURCE, &kind)) {
        expect(parser, '<');
        type.kind = IR_TYPE_RESOURCE;
        type.resource.kind = (uint8_t)kind;
        type.element = take(parser, '_') ? NULL : parse_type(parser);
    } else {
        return parse_numeric_type(parser);
    }
    parse_attributes(parser, IR_OWNER_TYPE, &type);
    expect(parser, type.kind == IR_TYPE_ARRAY ? ']' : '>');
    return ir_intern_type(parser->module, type);
}

static const IrType *parse_type(Parser *parser) {
    job_descend(parser->job, here(parser));
    const IrType *type = NULL;
    if (peek(parser) == '$') {
        type = parse_struct_name(parser);
    } else if (take_word(parser, STR("void"))) {
        type = ir_void_type(parser->module);
    } else if (take(parser, '*')) {
        IrSpace space = parse_enumeration(parser, IR_SPELL_SPACE);
        type = ir_pointer_type(parser->module, space, parse_type(parser));
    } else {
        type = parse_bracketed_type(parser);
    }
    job_ascend(parser->job);
    return type;
}

// A float in hexadecimal is given by its bits.
static uint64_t parse_scalar(Parser *parser, IrScalar scalar) {
    if (take_word(parser, STR("true")))
        return 1;
    if (take_word(parser, STR("false")))
        return 0;
    bool negative = take(parser, '-');
    Str word = peek_word(parser);
    if (!ir_scalar_is_float(scalar) || str_take_prefix(&word, "0x"))
        return negative ? 0 - parse_number(parser) : parse_number(parser);
    Str rest = {parser->at, (size_t)(parser->end - parser->at)};
    double value = 0;
    if (!number_parse_float(&rest, ir_scalar_bits(scalar), &value))
        expected(parser, "a number");
    parser->at = rest.data;
    return float_to_bits(negative ? -value : value, ir_scalar_bits(scalar));
}

static IrValue parse_contents(Parser *parser, const IrType *type, bool nested) {
    // Outside inner parentheses, these words stand for the whole only if they are all there is.
    const char *start = parser->at;
    if (take_word(parser, STR("zero")) && (nested || peek(parser) == ')'))
        return ir_constant_zero(parser->module, type);
    if (take_word(parser, STR("undefined")) && (nested || peek(parser) == ')'))
        return ir_undefined(parser->module, type);
    parser->at = start;
    if (type->kind == IR_TYPE_SCALAR && peek(parser) == '#')
        return parse_declared(parser, NAME_SPECIALISED);
    if (type->kind == IR_TYPE_SCALAR)
        return ir_constant_bits(parser->module, type, parse_scalar(parser, type->scalar));
    if (nested)
        expect(parser, '(');
    job_descend(parser->job, here(parser));
    Words parts = {0};
    for (uint32_t i = 0; i < type->count; i++) {
        if (i > 0)
            expect(parser, ',');
        IrValue part = parse_contents(parser, ir_part_type(type, i), true);
        vec_push(&parser->job->arena, &parts, part);
    }
    job_ascend(parser->job);
    if (nested)
        expect(parser, ')');
    return ir_constant_composite(parser->module, type, parts.items);
}

static IrValue parse_value(Parser *parser) {
    if (take(parser, '_'))
        return IR_NONE;
    if (peek(parser) == '@' || peek(parser) == '#')
        return parse_declared(parser, peek(parser) == '@' ? NAME_GLOBAL : NAME_SPECIALISED);
    SourceLoc loc = here(parser);
    if (take(parser, '%')) {
        IrValue value = map_get(&parser->locals, parse_atom(parser));
        if (!value)
            job_fatal(parser->job, loc, "this value is not defined");
        return value;
    }
    Str word = peek_word(parser);
    if (str_equal(word, STR("true")) || str_equal(word, STR("false")))
        return ir_constant_bool(parser->module, parse_scalar(parser, IR_BOOL) != 0);
    const IrType *type = parse_type(parser);
    expect(parser, '(');
    IrValue value = parse_contents(parser, type, false);
    expect(parser, ')');
    return value;
}

static IrOp parse_op(Parser *parser) {
    for (IrOp op = 0; op < IR_OP_COUNT; op++)
        if (op != IR_NOTHING && take_word(parser, str_of(ir_op_name(op))))
            return op;
    expected(parser, "an op");
}

static uint32_t parse_immediate(Parser *parser, IrOp op) {
    // After a blank, a bracket begins an array's type.
    if (parser->at == parser->end || *parser->at != '[' || !take(parser, '['))
        return 0;
    uint32_t imm = 0;
    if (op == IR_CALL)
        imm = parse_function_name(parser)->id;
    else if (op == IR_VARIABLE || op == IR_ERROR || op == IR_PRINTF)
        imm = parse_atom(parser);
    else
        for (unsigned shift = 0; shift < 32 && peek(parser) != ']'; shift += 8)
            imm |= (uint32_t)parse_number(parser) << shift;
    expect(parser, ']');
    return imm;
}

static void parse_instruction(Parser *parser, IrFunction *function) {
    Arena *arena = &parser->job->arena;
    IrInstruction instruction = {.type = ir_void_type(parser->module),
                                 .first_operand = function->operands.count,
                                 .loc = here(parser)};
    Atom name = 0;
    if (take(parser, '%')) {
        name = parse_atom(parser);
        if (take(parser, ':'))
            instruction.type = parse_type(parser);
        expect(parser, '=');
    }
    IrOp op = parse_op(parser);
    instruction.op = (uint8_t)op;
    instruction.imm = parse_immediate(parser, op);
    instruction.flags |= take_word(parser, STR("precise")) ? IR_FLAG_PRECISE : 0;
    instruction.flags |= take_word(parser, STR("non_uniform")) ? IR_FLAG_NON_UNIFORM : 0;

    uint32_t least = ir_op_rows[op].operand_count == IR_VARIADIC ? 0 : ir_op_rows[op].operand_count;
    for (bool more = peek(parser) != '\n'; more || instruction.operand_count < least;) {
        IrValue operand = more ? parse_value(parser) : IR_NONE;
        vec_push(arena, &function->operands, operand);
        instruction.operand_count++;
        more = take(parser, ',');
    }
    if (peek(parser) != '\n')
        expected(parser, "the end of the line");
    if (name)
        map_put(arena, &parser->locals, name, function->code.count);
    vec_push(arena, &function->code, instruction);
}

static void parse_function(Parser *parser) {
    Arena *arena = &parser->job->arena;
    SourceLoc loc = here(parser);
    IrFunction *function = parse_function_name(parser);
    function->loc = loc;
    VEC(IrParameter) parameters = {0};
    for (expect(parser, '('); !take(parser, ')'); take(parser, ',')) {
        IrParameter parameter = {.name = parse_atom(parser)};
        expect(parser, ':');
        parameter.type = parse_type(parser);
        vec_push(arena, &parameters, parameter);
    }
    function->parameters = parameters.items;
    function->parameter_count = parameters.count;
    if (take(parser, '-')) {
        expect(parser, '>');
        function->result = parse_type(parser);
    }
    parse_attributes(parser, IR_OWNER_FUNCTION, function);
    expect(parser, '{');
    parser->locals = (Map){0};
    vec_reserve(arena, &function->operands, 1);
    if (!(function->flags & IR_FUNCTION_IMPORTED))
        vec_push(arena, &function->code, (IrInstruction){.type = ir_void_type(parser->module)});
    for (skip_lines(parser); !take(parser, '}'); skip_lines(parser))
        parse_instruction(parser, function);
}

static void parse_struct(Parser *parser) {
    IrType *type = parse_struct_name(parser);
    type->has_layout = take_key(parser, "size");
    uint32_t size = type->has_layout ? (uint32_t)parse_number(parser) : 0;
    VEC(IrMember) members = {0};
    expect(parser, '{');
    for (skip_lines(parser); !take(parser, '}'); skip_lines(parser)) {
        IrMember member = {.name = parse_atom(parser)};
        expect(parser, ':');
        member.type = parse_type(parser);
        parse_attributes(parser, IR_OWNER_MEMBER, &member);
        vec_push(&parser->job->arena, &members, member);
        take(parser, ',');
    }
    ir_complete_struct(type, members.items, members.count, size);
}

static IrValue parse_expression(Parser *parser, const IrType *type, Atom name) {
    IrOp op = parse_op(parser);
    Words operands = {0};
    do {
        IrValue operand = parse_value(parser);
        if (!ir_is_constant(operand))
            expected(parser, "a constant");
        vec_push(&parser->job->arena, &operands, operand);
    } while (take(parser, ','));
    IrValue value = operands.count == ir_op_rows[op].operand_count
                        ? ir_new_constant_expression(parser->module, op, type, operands.items, name)
                        : IR_NONE;
    if (!value)
        expected(parser, "an expression that has a default value");
    return value;
}

static void parse_specialised(Parser *parser) {
    uint64_t key = parse_name(parser, NAME_SPECIALISED);
    expect(parser, ':');
    const IrType *type = parse_numeric_type(parser);
    IrValue value;
    if (take_key(parser, "id")) {
        uint32_t id = (uint32_t)parse_number(parser);
        expect(parser, '=');
        uint64_t bits = parse_scalar(parser, type->scalar) & ir_scalar_mask(type->scalar);
        value = ir_new_specialisation_constant(parser->module, type, id, bits, (Atom)key);
    } else {
        expect(parser, '=');
        value = parse_expression(parser, type, (Atom)key);
    }
    map_put(&parser->job->arena, &parser->names, key, value);
}

static void parse_global(Parser *parser) {
    SourceLoc loc = here(parser);
    uint64_t key = parse_name(parser, NAME_GLOBAL);
    expect(parser, ':');
    IrSpace space = parse_enumeration(parser, IR_SPELL_SPACE);
    IrGlobal *global = ir_new_global(parser->module, space, parse_type(parser), (Atom)key, loc);
    parse_attributes(parser, IR_OWNER_GLOBAL, global);
    if (take(parser, '='))
        global->initialiser = parse_value(parser);
    map_put(&parser->job->arena, &parser->names, key, global->value);
}

static void parse_entry(Parser *parser) {
    SourceLoc loc = here(parser);
    IrEntryPoint *entry = ir_new_entry_point(parser->module, parse_atom(parser), STAGE_PIXEL, loc);
    expect(parser, ':');
    for (;;) {
        parse_attributes(parser, IR_OWNER_ENTRY, entry);
        if (take_key(parser, "function")) {
            entry->function = parse_function_name(parser);
        } else if (take_key(parser, "patch_function")) {
            entry->patch_function = parse_function_name(parser);
        } else if (take_key(parser, "interface") || take(parser, ',')) {
            IrGlobal *global = ir_global(parser->module, parse_declared(parser, NAME_GLOBAL));
            vec_push(&parser->job->arena, &entry->interface, global);
        } else {
            break;
        }
    }
    if (!entry->function)
        expected(parser, "'function='");
}

IrModule *ir_parse_module(Job *job, const CompileOptions *options, const char *path, Str text) {
    Parser parser = {.job = job,
                     .module = ir_new_module(job, options),
                     .start = text.data,
                     .at = text.data,
                     .end = text.data + text.length};
    const SourceFile *file = source_add_file(&job->sources, path, text);
    parser.start_loc = source_enter_file(&job->sources, file, 0);
    for (skip_lines(&parser); parser.at < parser.end; skip_lines(&parser)) {
        if (take_word(&parser, STR("specialised")))
            parse_specialised(&parser);
        else if (take_word(&parser, STR("struct")))
            parse_struct(&parser);
        else if (take_word(&parser, STR("global")))
            parse_global(&parser);
        else if (take_word(&parser, STR("function")))
            parse_function(&parser);
        else if (take_word(&parser, STR("entry")))
            parse_entry(&parser);
        else
            expected(&parser, "a declaration");
    }
    return parser.module;
}

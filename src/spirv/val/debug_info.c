// NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo.100. The two number their instructions alike
// and name their operands alike, so the rules go by an operand's name in the grammar.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

// What an operand may be: any of these.
enum {
    STRING = 1 << 0,
    NUMBER32 = 1 << 1, // an unsigned OpConstant
    FIXED = 1 << 2,    // any OpConstant
    ANY_CONSTANT = 1 << 3,
    VARIABLE = 1 << 4,
    PARAMETER = 1 << 5,
    FUNCTION = 1 << 6,
    VOID = 1 << 7,
    INTEGER = 1 << 8, // any value of that type
    NONE = 1 << 9,
    SOURCE = 1 << 10,
    TYPE = 1 << 11,
    BASIC_TYPE = 1 << 12,
    VECTOR_TYPE = 1 << 13,
    FUNCTION_TYPE = 1 << 14,
    COMPOSITE_TYPE = 1 << 15,
    MEMBER = 1 << 16,
    TEMPLATE_PARAMETER = 1 << 17,
    SCOPE = 1 << 18,
    DEBUG_FUNCTION = 1 << 19,
    DECLARATION = 1 << 20,
    INLINED_AT = 1 << 21,
    LOCAL = 1 << 22,
    GLOBAL = 1 << 23,
    OPERATION = 1 << 24,
    EXPRESSION = 1 << 25,
    UNIT = 1 << 26,
    EVERY = 0xFF, // in place of an instruction
};

static const char kind_names[][32] = {"an OpString",
                                      "a 32-bit unsigned OpConstant",
                                      "an OpConstant",
                                      "a constant",
                                      "a variable",
                                      "a parameter",
                                      "a function",
                                      "void",
                                      "an integer",
                                      "DebugInfoNone",
                                      "a DebugSource",
                                      "a debug type",
                                      "a DebugTypeBasic",
                                      "a DebugTypeVector",
                                      "a DebugTypeFunction",
                                      "a DebugTypeComposite",
                                      "a member or a base",
                                      "a template parameter",
                                      "a lexical scope",
                                      "a DebugFunction",
                                      "a DebugFunctionDeclaration",
                                      "a DebugInlinedAt",
                                      "a DebugLocalVariable",
                                      "a DebugGlobalVariable",
                                      "a DebugOperation",
                                      "a DebugExpression",
                                      "a DebugCompilationUnit"};

typedef struct OperandRule {
    uint8_t instruction;
    char name[19]; // the start of the operand's name
    uint32_t kinds;
} OperandRule;

// The first row that fits applies. An operand without one may be anything.
static const OperandRule operand_rules[] = {
    {SpvDebugTypeArray, "Component Counts", ANY_CONSTANT | LOCAL | GLOBAL},
    {SpvDebugTypePointer, "Base Type", TYPE | NONE},
    {SpvDebugTypeVector, "Base Type", BASIC_TYPE},
    {SpvDebugTypeVector, "Component Count", NUMBER32},
    {SpvDebugTypedef, "Base Type", BASIC_TYPE},
    {SpvDebugTypeFunction, "Return Type", TYPE | TEMPLATE_PARAMETER | VOID},
    {SpvDebugTypeEnum, "Size", FIXED},
    {SpvDebugTypeBasic, "Size", FIXED},
    {SpvDebugTypeComposite, "Members", MEMBER | DEBUG_FUNCTION | DECLARATION},
    {SpvDebugTypeMember, "Parent", COMPOSITE_TYPE},
    {SpvDebugTypeMember, "Value", FIXED},
    {SpvDebugTypeInheritance, "Parent", COMPOSITE_TYPE},
    {SpvDebugTypeInheritance, "Child", COMPOSITE_TYPE},
    {SpvDebugTypeTemplate, "Target", COMPOSITE_TYPE | DEBUG_FUNCTION},
    {SpvDebugTypeTemplate, "Parameters", TEMPLATE_PARAMETER},
    {SpvDebugTypeTemplateParameter, "Value", FIXED | NONE},
    {SpvDebugGlobalVariable, "Variable", VARIABLE | ANY_CONSTANT | NONE},
    {SpvDebugGlobalVariable, "Static Member", MEMBER},
    {SpvDebugFunction, "Type", FUNCTION_TYPE},
    {SpvDebugFunction, "Function", FUNCTION | NONE},
    {SpvDebugFunction, "Declaration", DECLARATION},
    {SpvDebugFunctionDeclaration, "Type", FUNCTION_TYPE},
    {SpvDebugFunctionDefinition, "Function", DEBUG_FUNCTION},
    {SpvDebugFunctionDefinition, "Definition", FUNCTION},
    {SpvDebugDeclare, "Variable", VARIABLE | PARAMETER},
    {SpvDebugOperation, "Op", NUMBER32},
    {SpvDebugExpression, "Operands", OPERATION},
    {SpvDebugEntryPoint, "Entry Point", DEBUG_FUNCTION},
    {SpvDebugTypeMatrix, "Column Major", ANY_CONSTANT},
    {SpvDebugTypeCooperativeMatrixKHR, "Scope", ANY_CONSTANT},
    {SpvDebugTypeCooperativeMatrixKHR, "Column", ANY_CONSTANT},
    {EVERY, "Line", NUMBER32},
    {EVERY, "Column", NUMBER32},
    {EVERY, "Source", SOURCE},
    {EVERY, "Name", STRING},
    {EVERY, "Flags", NUMBER32},
    {EVERY, "Parent", SCOPE},
    {EVERY, "Scope Line", NUMBER32},
    {EVERY, "Scope", SCOPE},
    {EVERY, "Inlined", INLINED_AT},
    {EVERY, "Local Variable", LOCAL},
    {EVERY, "Expression", EXPRESSION},
    {EVERY, "Indexes", INTEGER | LOCAL | GLOBAL},
    {EVERY, "Type Qualifier", NUMBER32},
    {EVERY, "Type", TYPE | TEMPLATE_PARAMETER},
    {EVERY, "Base Type", TYPE},
    {EVERY, "Parameter Types", TYPE | TEMPLATE_PARAMETER},
    {EVERY, "Underlying Type", TYPE | NONE},
    {EVERY, "Actual Type", TYPE | NONE},
    {EVERY, "Vector Type", VECTOR_TYPE},
    {EVERY, "Vector Count", NUMBER32},
    {EVERY, "Component Type", BASIC_TYPE},
    {EVERY, "Component Count", ANY_CONSTANT},
    {EVERY, "Rows", ANY_CONSTANT},
    {EVERY, "Use", ANY_CONSTANT},
    {EVERY, "Size", FIXED | NONE},
    {EVERY, "Offset", FIXED},
    {EVERY, "Linkage Name", STRING},
    {EVERY, "File", STRING},
    {EVERY, "Text", STRING},
    {EVERY, "Identifier", STRING},
    {EVERY, "Path", STRING},
    {EVERY, "Compiler Signature", STRING},
    {EVERY, "Command-line", STRING},
    {EVERY, "Compilation Unit", UNIT},
    {EVERY, "Version", NUMBER32},
    {EVERY, "DWARF Version", NUMBER32},
    {EVERY, "Language", NUMBER32},
    {EVERY, "Encoding", NUMBER32},
    {EVERY, "FPEncoding", NUMBER32},
    {EVERY, "Storage Class", NUMBER32},
    {EVERY, "Tag", NUMBER32},
    {EVERY, "Arg Number", NUMBER32},
    {EVERY, "Discriminator", NUMBER32},
};

static uint32_t kinds_of_debug_info(uint32_t number) {
    static const uint32_t kinds[] = {
        [SpvDebugInfoNone] = NONE,
        [SpvDebugCompilationUnit] = SCOPE | UNIT,
        [SpvDebugTypeBasic] = TYPE | BASIC_TYPE,
        [SpvDebugTypePointer] = TYPE,
        [SpvDebugTypeQualifier] = TYPE,
        [SpvDebugTypeArray] = TYPE,
        [SpvDebugTypeVector] = TYPE | VECTOR_TYPE,
        [SpvDebugTypedef] = TYPE,
        [SpvDebugTypeFunction] = TYPE | FUNCTION_TYPE,
        [SpvDebugTypeEnum] = TYPE,
        [SpvDebugTypeComposite] = TYPE | COMPOSITE_TYPE | SCOPE,
        [SpvDebugTypeMember] = TYPE | MEMBER,
        [SpvDebugTypeInheritance] = TYPE | MEMBER,
        [SpvDebugTypePtrToMember] = TYPE,
        [SpvDebugTypeTemplate] = TYPE,
        [SpvDebugTypeTemplateParameter] = TEMPLATE_PARAMETER,
        [SpvDebugTypeTemplateTemplateParameter] = TEMPLATE_PARAMETER,
        [SpvDebugGlobalVariable] = GLOBAL,
        [SpvDebugFunctionDeclaration] = DECLARATION,
        [SpvDebugFunction] = DEBUG_FUNCTION | SCOPE,
        [SpvDebugLexicalBlock] = SCOPE,
        [SpvDebugInlinedAt] = INLINED_AT,
        [SpvDebugLocalVariable] = LOCAL,
        [SpvDebugOperation] = OPERATION,
        [SpvDebugExpression] = EXPRESSION,
        [SpvDebugSource] = SOURCE,
    };
    if (number >= SpvDebugTypeMatrix) // all that the set has added from there on are types
        return TYPE;
    return number < COUNT_OF(kinds) ? kinds[number] : 0;
}

static uint32_t kinds_of(Validator *v, SpirvId id) {
    const Instruction *at = definition(v, id);
    const Type *type = type_of(v, id);
    uint32_t kinds = spirv_matches(type, INT | SCALAR) ? INTEGER : 0;
    if (is_extended(at->opcode) && extended_set(v, at) == v->entry->kind)
        return kinds_of_debug_info(words_at(v, at)[SPIRV_EXTENDED_NUMBER]);
    switch (at->opcode) {
    case SpvOpString:
        return STRING;
    case SpvOpConstant:
        return kinds | FIXED | ANY_CONSTANT | (spirv_matches(type, UINT32) ? NUMBER32 : 0);
    case SpvOpFunction:
        return FUNCTION;
    case SpvOpFunctionParameter:
        return kinds | PARAMETER;
    case SpvOpTypeVoid:
        return VOID;
    default:
        return kinds | (is_variable(at->opcode) ? VARIABLE : 0) |
               (is_constant(at->opcode) ? ANY_CONSTANT : 0);
    }
}

// The search is by name, so its answer is kept for each operand of each instruction.
static uint32_t kinds_allowed(Validator *v, const SpirvOperand *operand) {
    uint64_t key = (uint64_t)v->entry->value << 32 | operand->name;
    uint32_t kinds = map_get(&v->debug_operands, key);
    if (kinds)
        return kinds;
    kinds = UINT32_MAX;
    for (size_t i = COUNT_OF(operand_rules); i-- > 0;) {
        const OperandRule *rule = &operand_rules[i];
        if ((rule->instruction == EVERY || rule->instruction == v->entry->value) &&
            strncmp(spirv_name(operand->name), rule->name, strlen(rule->name)) == 0)
            kinds = rule->kinds;
    }
    map_put(v->arena, &v->debug_operands, key, kinds);
    return kinds;
}

static void expect_kinds(Validator *v, uint32_t word, uint32_t allowed) {
    if (allowed == UINT32_MAX || (kinds_of(v, v->words[word]) & allowed))
        return;
    Text list = {.arena = v->arena};
    for (uint32_t i = 0; i < COUNT_OF(kind_names); i++) {
        if (allowed >> i & 1)
            text_format(&list, "%s%s", list.length ? " or " : "", kind_names[i]);
    }
    spirv_fail(v, "%s must be %s", spirv_operand_name(v, word), text_finish(&list).data);
}

// Adds the lines of an OpString to those of the newest source, which start with their count.
static void add_source_text(Validator *v, SpirvId string) {
    Words *lengths = &v->line_lengths;
    if (node_of(v, string)->visit++) { // measuring a text again each time would not be linear
        vec_nth(lengths, v->newest_source) = 0;
        v->newest_source = 0;
        return;
    }
    for (const char *at = string_named(v, string);; at++) {
        size_t length = strcspn(at, "\n");
        vec_last(lengths) += (uint32_t)length;
        at += length;
        if (!*at)
            return;
        vec_push(v->arena, lengths, 0);
        vec_nth(lengths, v->newest_source)++;
    }
}

static void read_source(Validator *v) {
    enum { TEXT = 6 };
    v->newest_source = 0;
    if (v->at->word_count <= TEXT || !*string_named(v, v->words[TEXT]))
        return;
    vec_push(v->arena, &v->line_lengths, 1);
    v->newest_source = node_at(v, v->at)->lines = v->line_lengths.count;
    vec_push(v->arena, &v->line_lengths, 0);
    add_source_text(v, v->words[TEXT]);
}

static void check_position(Validator *v, SpirvId source, uint32_t line_word, uint32_t column_word) {
    Ordinal start = node_of(v, source)->lines;
    uint32_t line = constant_or_nothing(v, v->words[line_word]);
    uint32_t column = constant_or_nothing(v, v->words[column_word]);
    if (!start || line == 0 || !vec_nth(&v->line_lengths, start))
        return;
    const uint32_t *lengths = &vec_nth(&v->line_lengths, start);
    REQUIRE(line <= lengths[0], "line %u is past the end of the source, which has %u", line,
            lengths[0]);
    REQUIRE(column <= lengths[line] + 1, "column %u is past the end of line %u", column, line);
}

static void check_line(Validator *v) {
    enum { FILE_SOURCE = 5, FIRST_LINE, LAST_LINE, FIRST_COLUMN, LAST_COLUMN };
    uint32_t first = constant_or_nothing(v, v->words[FIRST_LINE]);
    uint32_t last = constant_or_nothing(v, v->words[LAST_LINE]);
    REQUIRE(first != 0, "lines count from 1");
    REQUIRE(first < last || (first == last && constant_or_nothing(v, v->words[FIRST_COLUMN]) <=
                                                  constant_or_nothing(v, v->words[LAST_COLUMN])),
            "the range ends before it starts");
    check_position(v, v->words[FILE_SOURCE], FIRST_LINE, FIRST_COLUMN);
    check_position(v, v->words[FILE_SOURCE], LAST_LINE, LAST_COLUMN);
}

static void check_dimensions(Validator *v, bool is_for_shaders) {
    enum { COUNTS = 6, TYPE_OF_VARIABLE = 6, ENCODING };
    for (uint32_t word = COUNTS; word < v->at->word_count; word++) {
        const Instruction *count = definition(v, v->words[word]);
        if (!is_extended(count->opcode)) {
            spirv_expect(v, word, INT | SCALAR | BITS32 | BITS64);
            REQUIRE(is_for_shaders || (count->opcode == SpvOpConstant &&
                                       constant_or_nothing(v, count->result) != 0),
                    "a dimension must be a positive OpConstant");
            continue;
        }
        const uint32_t *type = words_at(v, definition(v, words_at(v, count)[TYPE_OF_VARIABLE]));
        bool is_basic = kinds_of(v, words_at(v, count)[TYPE_OF_VARIABLE]) & BASIC_TYPE;
        REQUIRE(is_basic &&
                    (is_for_shaders ? constant_or_nothing(v, type[ENCODING]) : type[ENCODING]) ==
                        SpvDebugBaseTypeAttributeEncodingUnsigned,
                "a variable that gives a dimension must be an unsigned integer");
    }
}

static void check_meaning(Validator *v, bool is_for_shaders) {
    enum { CHILD = 5, COUNT, BASE = 6, TAG = 6, DEFINITION = 6, ENUM_SIZE = 11, ENUMERATORS = 13 };
    switch (v->entry->value) {
    case SpvDebugTypeArray:
        check_dimensions(v, is_for_shaders);
        break;
    case SpvDebugTypeVector:
    case SpvDebugTypeMatrix: {
        uint32_t count = is_for_shaders ? constant_or_nothing(v, v->words[COUNT]) : v->words[COUNT];
        REQUIRE(count >= 1 && count <= 4, "the count must be from 1 to 4");
        break;
    }
    case SpvDebugTypeEnum:
        REQUIRE(constant_or_nothing(v, v->words[ENUM_SIZE]) != 0, "the size must be positive");
        for (uint32_t word = ENUMERATORS; word < v->at->word_count; word++)
            expect_kinds(v, word, word % 2 ? FIXED : STRING);
        break;
    case SpvDebugTypeInheritance:
        for (uint32_t word = CHILD; !is_for_shaders && word <= BASE; word++)
            REQUIRE(words_at(v, definition(v, v->words[word]))[TAG] != SpvDebugCompositeTypeUnion,
                    "a union takes no part in inheritance");
        break;
    case SpvDebugFunctionDefinition:
        REQUIRE(v->function && v->words[DEFINITION] == v->function->instruction->result &&
                    v->block == v->function->first_block,
                "DebugFunctionDefinition must be in the first block of the function that it names");
        break;
    case SpvDebugSource:
        if (is_for_shaders)
            read_source(v);
        break;
    case SpvDebugSourceContinued:
        if (v->newest_source)
            add_source_text(v, v->words[SPIRV_EXTENDED_OPERANDS]);
        break;
    case SpvDebugLine:
        check_line(v);
        break;
    default:
        break;
    }
}

void spirv_check_debug_info(Validator *v, uint32_t version) {
    enum { VERSION_OF_ID_VECTORS = 101 };
    const SpirvEntry *entry = v->entry;
    const SpirvOperand *operands = &spirv_operands[entry->operands];
    bool is_for_shaders = entry->kind == SpvKindShaderDebugInfo;
    REQUIRE(v->result->opcode == SpvOpTypeVoid, "debug information has the result type void");
    REQUIRE(entry->value < SpvDebugTypeVectorIdEXT || version >= VERSION_OF_ID_VECTORS,
            "%s needs version %d of its set", spirv_name(entry->name), VERSION_OF_ID_VECTORS);
    uint32_t source = 0;
    for (uint32_t word = SPIRV_EXTENDED_OPERANDS, i = 0;
         word < v->at->word_count && i < entry->operand_count; word++) {
        uint32_t allowed =
            operands[i].kind == SpvKindIdRef ? kinds_allowed(v, &operands[i]) : UINT32_MAX;
        expect_kinds(v, word, allowed);
        source = allowed == SOURCE ? word : source;
        i += operands[i].quantifier != SPIRV_ANY_NUMBER;
    }
    // A line and a column may follow the source.
    uint32_t column = source + 2 - SPIRV_EXTENDED_OPERANDS;
    bool has_position = source && column < entry->operand_count && entry->value != SpvDebugLine &&
                        strcmp(spirv_name(operands[column].name), "Column") == 0;
    if (is_for_shaders && has_position)
        check_position(v, v->words[source], source + 1, source + 2);
    check_meaning(v, is_for_shaders);
}

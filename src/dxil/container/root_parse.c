// Parses the language of root signatures, and serialises the result.
//
// Every clause is `Name(argument, ...)`, where an argument is a register or `key = value`. The keys
// are a table, and each stores one word in the clause.
#include "base/number.h"
#include "dxil/container/root_signature.h"

// A clause has a static sampler's words, and then those that only the other kinds have.
enum {
    WORD_COUNT = SAMPLER_WORDS,
    WORD_FLAGS,
    WORD_OFFSET,
    WORD_TYPE,
    WORD_FIRST_RANGE,
    CLAUSE_WORDS
};

typedef struct Clause {
    uint32_t words[CLAUSE_WORDS];
} Clause;

typedef VEC(Clause) Clauses;

typedef struct Parser {
    Job *job;
    SourceLoc loc;
    Str rest;
    bool failed;
    DxilRootVersion version;
    uint32_t flags;
    Clauses parameters, ranges, samplers;
} Parser;

typedef struct Keyword {
    const char *name;
    uint32_t value;
} Keyword;

static const Keyword root_flags[] = {
    {"ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", ROOT_FLAG_INPUT_LAYOUT},
    {"DENY_VERTEX_SHADER_ROOT_ACCESS", ROOT_FLAG_DENY_VERTEX},
    {"DENY_HULL_SHADER_ROOT_ACCESS", ROOT_FLAG_DENY_HULL},
    {"DENY_DOMAIN_SHADER_ROOT_ACCESS", ROOT_FLAG_DENY_DOMAIN},
    {"DENY_GEOMETRY_SHADER_ROOT_ACCESS", ROOT_FLAG_DENY_GEOMETRY},
    {"DENY_PIXEL_SHADER_ROOT_ACCESS", ROOT_FLAG_DENY_PIXEL},
    {"ALLOW_STREAM_OUTPUT", ROOT_FLAG_STREAM_OUTPUT},
    {"LOCAL_ROOT_SIGNATURE", ROOT_FLAG_LOCAL},
    {"DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", ROOT_FLAG_DENY_AMPLIFICATION},
    {"DENY_MESH_SHADER_ROOT_ACCESS", ROOT_FLAG_DENY_MESH},
    {"CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", ROOT_FLAG_RESOURCE_HEAP},
    {"SAMPLER_HEAP_DIRECTLY_INDEXED", ROOT_FLAG_SAMPLER_HEAP},
    {NULL, 0}};
static const Keyword descriptor_flags[] = {
    {"DESCRIPTORS_VOLATILE", DESCRIPTORS_VOLATILE},
    {"DATA_VOLATILE", DATA_VOLATILE},
    {"DATA_STATIC_WHILE_SET_AT_EXECUTE", DATA_STATIC_WHILE_SET},
    {"DATA_STATIC", DATA_STATIC},
    {"DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", DESCRIPTORS_BOUNDS_CHECKED},
    {NULL, 0}};
static const Keyword visibilities[] = {{"ALL", VISIBLE_TO_ALL},
                                       {"VERTEX", VISIBLE_TO_VERTEX},
                                       {"HULL", VISIBLE_TO_HULL},
                                       {"DOMAIN", VISIBLE_TO_DOMAIN},
                                       {"GEOMETRY", VISIBLE_TO_GEOMETRY},
                                       {"PIXEL", VISIBLE_TO_PIXEL},
                                       {"AMPLIFICATION", VISIBLE_TO_AMPLIFICATION},
                                       {"MESH", VISIBLE_TO_MESH},
                                       {NULL, 0}};
static const Keyword filters[] = {{"MIN_MAG_MIP_POINT", 0},
                                  {"MIN_MAG_POINT_MIP_LINEAR", 0x1},
                                  {"MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4},
                                  {"MIN_POINT_MAG_MIP_LINEAR", 0x5},
                                  {"MIN_LINEAR_MAG_MIP_POINT", 0x10},
                                  {"MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11},
                                  {"MIN_MAG_LINEAR_MIP_POINT", 0x14},
                                  {"MIN_MAG_MIP_LINEAR", 0x15},
                                  {"ANISOTROPIC", 0x55},
                                  {NULL, 0}};
static const Keyword reductions[] = {
    {"COMPARISON_", 0x80}, {"MINIMUM_", 0x100}, {"MAXIMUM_", 0x180}, {NULL, 0}};
static const Keyword addresses[] = {{"WRAP", 1},   {"MIRROR", 2},      {"CLAMP", 3},
                                    {"BORDER", 4}, {"MIRROR_ONCE", 5}, {NULL, 0}};
static const Keyword comparisons[] = {{"NEVER", 1},         {"LESS", 2},    {"EQUAL", 3},
                                      {"LESS_EQUAL", 4},    {"GREATER", 5}, {"NOT_EQUAL", 6},
                                      {"GREATER_EQUAL", 7}, {"ALWAYS", 8},  {NULL, 0}};
static const Keyword borders[] = {{"TRANSPARENT_BLACK", 0}, {"OPAQUE_BLACK", 1},
                                  {"OPAQUE_WHITE", 2},      {"OPAQUE_BLACK_UINT", 3},
                                  {"OPAQUE_WHITE_UINT", 4}, {NULL, 0}};
static const Keyword unbounded[] = {{"unbounded", DXIL_UNBOUND}, {NULL, 0}};
static const Keyword appended[] = {{"DESCRIPTOR_RANGE_OFFSET_APPEND", DXIL_UNBOUND}, {NULL, 0}};
static const Keyword classes[] = {
    {"SRV", DXIL_SRV}, {"UAV", DXIL_UAV}, {"CBV", DXIL_CBV}, {"Sampler", DXIL_SAMPLER}, {NULL, 0}};

enum { IN_CONSTANTS = 1, IN_DESCRIPTOR = 2, IN_RANGE = 4, IN_SAMPLER = 8, IN_TABLE = 16 };

static const struct Key {
    const char *name;
    uint8_t clauses, word;
    enum { NUMBER, FLOAT, NAME, FLAGS } form;
    const char *prefix;
    const Keyword *keywords;
} keys[] = {
    {"space", IN_CONSTANTS | IN_DESCRIPTOR | IN_RANGE | IN_SAMPLER, SAMPLER_SPACE, NUMBER, "",
     NULL},
    {"visibility", IN_CONSTANTS | IN_DESCRIPTOR | IN_SAMPLER | IN_TABLE, SAMPLER_VISIBILITY, NAME,
     "SHADER_VISIBILITY_", visibilities},
    {"num32BitConstants", IN_CONSTANTS, WORD_COUNT, NUMBER, "", NULL},
    {"numDescriptors", IN_RANGE, WORD_COUNT, NUMBER, "", unbounded},
    {"offset", IN_RANGE, WORD_OFFSET, NUMBER, "", appended},
    {"flags", IN_DESCRIPTOR | IN_RANGE, WORD_FLAGS, FLAGS, "", descriptor_flags},
    {"filter", IN_SAMPLER, SAMPLER_FILTER, NAME, "FILTER_", filters},
    {"addressU", IN_SAMPLER, SAMPLER_ADDRESS_U, NAME, "TEXTURE_ADDRESS_", addresses},
    {"addressV", IN_SAMPLER, SAMPLER_ADDRESS_V, NAME, "TEXTURE_ADDRESS_", addresses},
    {"addressW", IN_SAMPLER, SAMPLER_ADDRESS_W, NAME, "TEXTURE_ADDRESS_", addresses},
    {"mipLODBias", IN_SAMPLER, SAMPLER_BIAS, FLOAT, "", NULL},
    {"maxAnisotropy", IN_SAMPLER, SAMPLER_ANISOTROPY, NUMBER, "", NULL},
    {"comparisonFunc", IN_SAMPLER, SAMPLER_COMPARISON, NAME, "COMPARISON_", comparisons},
    {"borderColor", IN_SAMPLER, SAMPLER_BORDER, NAME, "STATIC_BORDER_COLOR_", borders},
    {"minLOD", IN_SAMPLER, SAMPLER_MIN_LOD, FLOAT, "", NULL},
    {"maxLOD", IN_SAMPLER, SAMPLER_MAX_LOD, FLOAT, "", NULL},
};

// Reports only the first mistake, and then lets every loop end.
static void fail(Parser *parser, const char *problem, Str word) {
    if (!parser->failed)
        job_error(parser->job, parser->loc, "in the root signature: %s '%.*s'", problem,
                  STR_ARG(word));
    parser->failed = true;
    parser->rest.length = 0;
}

static void skip_space(Parser *parser) {
    while (parser->rest.length > 0 && (uint8_t)parser->rest.data[0] <= ' ')
        parser->rest = (Str){parser->rest.data + 1, parser->rest.length - 1};
}

static bool accept(Parser *parser, const char *mark) {
    skip_space(parser);
    return str_take_prefix(&parser->rest, mark);
}

static void expect(Parser *parser, const char *mark) {
    if (!accept(parser, mark))
        fail(parser, "expected", str_of(mark));
}

static bool ends_word(uint8_t c) {
    static const bool is_mark[256] = {['('] = 1, [')'] = 1, [','] = 1, ['='] = 1, ['|'] = 1};
    return c <= ' ' || is_mark[c];
}

static Str take_word(Parser *parser) {
    skip_space(parser);
    size_t length = 0;
    while (length < parser->rest.length && !ends_word((uint8_t)parser->rest.data[length]))
        length++;
    Str word = {parser->rest.data, length};
    parser->rest = (Str){word.data + length, parser->rest.length - length};
    return word;
}

static bool is_spelt(Str word, const char *name) {
    return str_take_prefix_ignoring_case(&word, name) && word.length == 0;
}

static const Keyword *find_keyword(const Keyword *keywords, Str word) {
    for (; keywords && keywords->name; keywords++)
        if (is_spelt(word, keywords->name))
            return keywords;
    return NULL;
}

static uint32_t number_in(Parser *parser, Str word, Str digits) {
    uint64_t value = 0;
    if (!number_parse_unsigned(digits, 10, &value) || value > UINT32_MAX)
        fail(parser, "expected a 32-bit number in", word);
    return (uint32_t)value;
}

static uint32_t parse_flags(Parser *parser, const Keyword *keywords) {
    uint32_t flags = 0;
    do {
        Str word = take_word(parser);
        const Keyword *keyword = find_keyword(keywords, word);
        if (keyword)
            flags |= keyword->value;
        else if (!str_equal(word, STR("0")))
            fail(parser, "unknown flag", word);
    } while (accept(parser, "|"));
    return flags;
}

static uint32_t parse_value(Parser *parser, const struct Key *key) {
    if (key->form == FLAGS)
        return parse_flags(parser, key->keywords);
    Str word = take_word(parser), rest = word;
    double sign = key->form == FLOAT && str_take_prefix(&rest, "-") ? -1 : 1, number = 0;
    str_take_prefix(&rest, "+");
    if (key->form == FLOAT) {
        bool is_number = number_parse_float(&rest, 32, &number);
        str_take_prefix_ignoring_case(&rest, "f");
        if (!is_number || rest.length > 0 || number > 0x1.fffffep127)
            fail(parser, "expected a float, not", word);
        return (uint32_t)float_to_bits(sign * number, 32);
    }
    uint32_t reduction = 0;
    bool has_prefix = str_take_prefix_ignoring_case(&rest, key->prefix);
    for (const Keyword *row = reductions; key->keywords == filters && row->name && !reduction;
         row++)
        reduction = str_take_prefix_ignoring_case(&rest, row->name) ? row->value : 0;
    const Keyword *keyword = has_prefix ? find_keyword(key->keywords, rest) : NULL;
    if (!keyword && key->form == NAME)
        fail(parser, "unknown value", word);
    return keyword ? keyword->value | reduction : number_in(parser, word, rest);
}

// `given` has a bit for each word that the clause has set.
static void parse_argument(Parser *parser, Str word, uint32_t kind, char letter, Clause *clause,
                           uint32_t *given) {
    uint32_t at = SAMPLER_REGISTER;
    Str digits = word;
    const struct Key *key = keys;
    while (key < keys + COUNT_OF(keys) && !(key->clauses & kind && is_spelt(word, key->name)))
        key++;
    if (key < keys + COUNT_OF(keys)) {
        expect(parser, "=");
        at = key->word;
        clause->words[at] = parse_value(parser, key);
    } else if (letter && str_take_prefix_ignoring_case(&digits, (const char[]){letter, '\0'})) {
        clause->words[at] = number_in(parser, word, digits);
    } else {
        fail(parser, "unexpected", word);
    }
    if (*given >> at & 1)
        fail(parser, "a clause repeats", word);
    if (at == WORD_FLAGS && parser->version == DXIL_ROOT_1_0)
        fail(parser, "version 1.0 has no", word);
    *given |= 1U << at;
}

static Clause parse_clause(Parser *parser, Str name, uint32_t kind,
                           DxilResourceClass resource_class) {
    enum {
        ANISOTROPIC = 0x55,
        WRAP = 1,
        LESS_EQUAL = 4,
        OPAQUE_WHITE = 2,
        LARGEST_FLOAT = 0x7F7FFFFF
    };
    Clause clause = {{ANISOTROPIC, WRAP, WRAP, WRAP, 0, 16, LESS_EQUAL, OPAQUE_WHITE, 0,
                      LARGEST_FLOAT, [WORD_COUNT] = 1, [WORD_OFFSET] = DXIL_UNBOUND,
                      [WORD_TYPE] = resource_class}};
    uint32_t given = 0;
    expect(parser, "(");
    do
        parse_argument(parser, take_word(parser), kind, dxil_register_letters[resource_class],
                       &clause, &given);
    while (accept(parser, ","));
    expect(parser, ")");
    if (!(given >> SAMPLER_REGISTER & 1))
        fail(parser, "a register is missing from", name);
    if (kind == IN_CONSTANTS && !(given >> WORD_COUNT & 1))
        fail(parser, "num32BitConstants is missing from", name);
    return clause;
}

static Clause parse_table(Parser *parser) {
    Clause table = {{[WORD_TYPE] = ROOT_TABLE, [WORD_FIRST_RANGE] = parser->ranges.count}};
    uint32_t given = 0;
    expect(parser, "(");
    do {
        Str word = take_word(parser);
        const Keyword *resource_class = find_keyword(classes, word);
        if (resource_class) {
            Clause range =
                parse_clause(parser, word, IN_RANGE, (DxilResourceClass)resource_class->value);
            vec_push(&parser->job->scratch, &parser->ranges, range);
            table.words[WORD_COUNT]++;
        } else {
            parse_argument(parser, word, IN_TABLE, '\0', &table, &given);
        }
    } while (accept(parser, ","));
    expect(parser, ")");
    return table;
}

static void parse_item(Parser *parser) {
    static const uint8_t descriptor_types[] = {ROOT_SRV, ROOT_UAV, ROOT_CBV};
    Str word = take_word(parser);
    const Keyword *resource_class = find_keyword(classes, word);
    Clauses *list = &parser->parameters;
    Clause clause;
    if (resource_class && resource_class->value != DXIL_SAMPLER) {
        clause =
            parse_clause(parser, word, IN_DESCRIPTOR, (DxilResourceClass)resource_class->value);
        clause.words[WORD_TYPE] = descriptor_types[resource_class->value];
    } else if (str_equal_ignoring_case(word, STR("RootConstants"))) {
        clause = parse_clause(parser, word, IN_CONSTANTS, DXIL_CBV);
        clause.words[WORD_TYPE] = ROOT_CONSTANTS;
    } else if (str_equal_ignoring_case(word, STR("DescriptorTable"))) {
        clause = parse_table(parser);
    } else if (str_equal_ignoring_case(word, STR("StaticSampler"))) {
        clause = parse_clause(parser, word, IN_SAMPLER, DXIL_SAMPLER);
        list = &parser->samplers;
    } else {
        if (!str_equal_ignoring_case(word, STR("RootFlags")))
            fail(parser, "unexpected", word);
        expect(parser, "(");
        parser->flags |= parse_flags(parser, root_flags);
        expect(parser, ")");
        return;
    }
    vec_push(&parser->job->scratch, list, clause);
}

static void put_contents(const Parser *parser, Text *out, const uint32_t *words) {
    bool has_flags = parser->version != DXIL_ROOT_1_0;
    if (words[WORD_TYPE] != ROOT_TABLE) {
        bool is_constants = words[WORD_TYPE] == ROOT_CONSTANTS;
        const uint32_t record[] = {words[SAMPLER_REGISTER], words[SAMPLER_SPACE],
                                   words[is_constants ? WORD_COUNT : WORD_FLAGS]};
        dxil_put_words(out, record, is_constants || has_flags ? 3 : 2);
        return;
    }
    dxil_put_words(out, BC_LIST(words[WORD_COUNT], (uint32_t)out->length + 8));
    for (uint32_t i = 0; i < words[WORD_COUNT]; i++) {
        const uint32_t *range = parser->ranges.items[words[WORD_FIRST_RANGE] + i].words;
        dxil_put_words(out, BC_LIST(range[WORD_TYPE], range[WORD_COUNT], range[SAMPLER_REGISTER],
                                    range[SAMPLER_SPACE]));
        dxil_put_words(out, &range[WORD_FLAGS], has_flags);
        dxil_put_words(out, &range[WORD_OFFSET], 1);
    }
}

static Str serialise(const Parser *parser) {
    Text out = {.arena = &parser->job->arena};
    dxil_put_words(&out, BC_LIST(parser->version, parser->parameters.count, 4 * HEADER_WORDS,
                                 parser->samplers.count, 0, parser->flags));
    for (uint32_t i = 0; i < parser->parameters.count; i++) {
        const uint32_t *words = parser->parameters.items[i].words;
        dxil_put_words(&out, BC_LIST(words[WORD_TYPE], words[SAMPLER_VISIBILITY], 0));
    }
    for (size_t i = 0; i < parser->parameters.count; i++) {
        dxil_set_word(&out, 4 * (HEADER_WORDS + i * PARAMETER_WORDS + PARAMETER_CONTENTS),
                      (uint32_t)out.length);
        put_contents(parser, &out, parser->parameters.items[i].words);
    }
    dxil_set_word(&out, sizeof(uint32_t) * HEADER_SAMPLERS, (uint32_t)out.length);
    for (uint32_t i = 0; i < parser->samplers.count; i++)
        dxil_put_words(&out, parser->samplers.items[i].words, SAMPLER_WORDS);
    return text_finish(&out);
}

Str dxil_compile_root_signature(Job *job, Str text, SourceLoc loc, DxilRootVersion version,
                                DxilRootScope scope) {
    Parser parser = {.job = job, .loc = loc, .rest = text, .version = version};
    ArenaMark mark = arena_mark(&job->scratch);
    for (skip_space(&parser); parser.rest.length > 0; skip_space(&parser)) {
        parse_item(&parser);
        skip_space(&parser);
        if (parser.rest.length > 0)
            expect(&parser, ",");
    }
    if (parser.flags & ROOT_FLAG_LOCAL && scope == DXIL_ROOT_GLOBAL)
        fail(&parser, "only a LocalRootSignature may have the flag", STR("LOCAL_ROOT_SIGNATURE"));
    parser.flags |= scope == DXIL_ROOT_LOCAL ? ROOT_FLAG_LOCAL : 0;
    Str data = serialise(&parser);
    arena_rewind(&job->scratch, mark);
    return !parser.failed && dxil_check_root_signature(job, data, loc, NULL) ? data : STR("");
}

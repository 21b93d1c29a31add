// SPV_ARM_graph: graphs that compute with tensors, and their debug information.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

// A graph type's `count` is that of its inputs and outputs together.
enum { INPUT_COUNT_WORD = 2, FIRST_INTERFACE_WORD };

static void check_graph_type(Validator *v) {
    Type *type = node_at(v, v->at)->type;
    type->count = v->at->word_count - (uint32_t)FIRST_INTERFACE_WORD;
    REQUIRE(v->words[INPUT_COUNT_WORD] < type->count,
            "a graph type must list its inputs, and at least one output");
    for (uint32_t word = FIRST_INTERFACE_WORD; word < v->at->word_count; word++)
        REQUIRE(type_named(v, v->words[word])->base->opcode == SpvOpTypeTensorARM,
                "a graph's inputs and outputs must be tensors, or arrays of them");
}

// Adds the key to the set. Returns false if it was there.
static bool claim(Validator *v, Map *set, uint64_t key) {
    if (map_get(set, key))
        return false;
    map_put(v->arena, set, key, true);
    return true;
}

static void check_graph_constant(Validator *v) {
    uint32_t number = v->words[SPIRV_FIRST_OPERAND];
    REQUIRE(v->result->opcode == SpvOpTypeTensorARM, "a graph's constant must be a tensor");
    REQUIRE(claim(v, &v->graphs.constants, number), "another graph constant has the number %u",
            number);
}

static void check_graph_entry_point(Validator *v) {
    enum { GRAPH = 1, NAME };
    const Type *type = operand_type(v, GRAPH);
    REQUIRE(opcode_of(v, v->words[GRAPH]) == SpvOpGraphARM && type->opcode == SpvOpTypeGraphARM,
            "the operand must be a graph");
    Str name = spirv_string(&v->words[NAME]);
    REQUIRE(claim(v, &v->graphs.names, hash_bytes_wide(name.data, name.length)),
            "another graph entry point has this name");
    v->graphs.has_entry_point = true;
    uint32_t first = NAME + spirv_string_words(&v->words[NAME]);
    REQUIRE(v->at->word_count - first == type->count, "the graph has %u inputs and outputs",
            type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const Type *pointer = operand_type(v, first + i);
        REQUIRE(is_variable(opcode_of(v, v->words[first + i])) &&
                    pointer->storage == SpvStorageClassUniformConstant &&
                    pointer->element == type_named(v, type->words[FIRST_INTERFACE_WORD + i]),
                "%s must be a UniformConstant variable of the type that the graph takes",
                spirv_id_name(v, v->words[first + i]));
    }
}

// A port is an input or an output. It is used once as a whole, or once for each element.
static void claim_port(Validator *v, uint32_t port, uint32_t element_word) {
    enum { WHOLE = 1, IN_PARTS };
    Map *uses = &v->graphs.ports;
    uint64_t key = (uint64_t)port << 32;
    bool is_whole = element_word >= v->at->word_count;
    uint32_t element = is_whole ? NOTHING : constant_or_nothing(v, v->words[element_word]);
    uint32_t before = map_get(uses, key | NOTHING);
    REQUIRE((!before || (before == IN_PARTS && !is_whole)) &&
                (element == NOTHING || claim(v, uses, key | element)),
            "the graph already has an %s for this index", spirv_name(v->entry->name));
    map_put(v->arena, uses, key | NOTHING, is_whole ? WHOLE : IN_PARTS);
}

static void check_port(Validator *v, bool is_input) {
    enum { OUTPUT_VALUE = 1, OUTPUT_INDEX, INPUT_INDEX };
    uint32_t word = is_input ? INPUT_INDEX : OUTPUT_INDEX;
    const Type *graph = node_at(v, v->graphs.latest)->type;
    uint32_t input_count = graph->words[INPUT_COUNT_WORD];
    for (uint32_t i = word; i < v->at->word_count; i++) {
        spirv_expect(v, i, INT32);
        VULKAN_REQUIRES(is_constant(opcode_of(v, v->words[i])), "[%s] an index must be a constant",
                        is_input ? "OpGraphInputARM-09931" : "OpGraphSetOutputARM-09932");
    }
    uint32_t neighbour = v->at[is_input ? -1 : 1].opcode;
    REQUIRE(neighbour == v->at->opcode || is_extended(neighbour) ||
                neighbour == (is_input ? SpvOpGraphARM : SpvOpGraphEndARM),
            "a graph must start with its inputs, and end with its outputs");
    uint32_t index = constant_or_nothing(v, v->words[word]);
    if (index == NOTHING)
        return;
    REQUIRE(index < (is_input ? input_count : graph->count - input_count),
            "the index %u is out of range for the graph", index);
    uint32_t port = index + (is_input ? 0 : input_count);
    const Type *type = type_named(v, graph->words[FIRST_INTERFACE_WORD + port]);
    if (word + 1 < v->at->word_count) {
        uint32_t element = constant_or_nothing(v, v->words[word + 1]);
        REQUIRE(is_array(type) && (!type->count || element == NOTHING || element < type->count),
                "%s has no such element", type_name(v, type));
        type = type->element;
    }
    REQUIRE(type == (is_input ? v->result : operand_type(v, OUTPUT_VALUE)),
            "the value must have the type %s", type_name(v, type));
    claim_port(v, port, word + 1);
}

static void check_graph_end(Validator *v) {
    const Instruction *last = v->at - 1;
    while (node_at(v, last)->is_non_semantic)
        last--;
    REQUIRE(last->opcode == SpvOpGraphSetOutputARM, "a graph must end by setting an output");
    map_put_number(v->arena, &v->graphs.ends, v->graphs.latest->result, index_of(v, v->at));
}

void spirv_check_graph(Validator *v) {
    uint32_t opcode = v->at->opcode;
    switch (opcode) {
    case SpvOpTypeGraphARM:
        check_graph_type(v);
        break;
    case SpvOpGraphConstantARM:
        check_graph_constant(v);
        break;
    case SpvOpGraphEntryPointARM:
        check_graph_entry_point(v);
        break;
    case SpvOpGraphARM:
        REQUIRE(v->result->opcode == SpvOpTypeGraphARM, "the result must have a graph type");
        v->graphs.latest = v->at;
        v->graphs.ports = (Map){0};
        break;
    case SpvOpGraphInputARM:
    case SpvOpGraphSetOutputARM:
        check_port(v, opcode == SpvOpGraphInputARM);
        break;
    case SpvOpGraphEndARM:
        check_graph_end(v);
        break;
    default:
        break;
    }
}

void spirv_check_graph_entry_points(Validator *v) {
    v->at = NULL;
    REQUIRE(v->graphs.has_entry_point, "the GraphARM capability needs an OpGraphEntryPointARM");
}

// NonSemantic.Graph.DebugInfo: each instruction gives a subject a name.
enum { DEBUG_GRAPH = 1, DEBUG_OPERATION, DEBUG_TENSOR };
enum { SUBJECT = SPIRV_EXTENDED_OPERANDS, SUBJECT_NAME, DETAILS };

static void check_debug_operation(Validator *v) {
    const Instruction *subject = definition(v, v->words[SUBJECT]);
    const uint32_t *words = words_at(v, subject);
    REQUIRE(is_extended(subject->opcode) && extended_set(v, subject) == SpvKindGraphDebugInfo &&
                words[SPIRV_EXTENDED_NUMBER] == DEBUG_GRAPH,
            "an operation must belong to a DebugGraph");
    uint32_t start = index_of(v, definition(v, words[SUBJECT]));
    uint32_t end = map_get_number(&v->graphs.ends, words[SUBJECT]); // MAP_ABSENT until it ends
    for (uint32_t word = DETAILS; word < v->at->word_count; word++) {
        uint32_t index = index_of(v, definition(v, v->words[word]));
        REQUIRE(start < index && index < end, "%s is not in the operation's graph",
                spirv_id_name(v, v->words[word]));
    }
}

static void check_debug_tensor(Validator *v) {
    const Type *type = operand_type(v, SUBJECT);
    bool is_single = type->opcode == SpvOpTypeTensorARM;
    bool has_tensors = is_array(type) && type->element->opcode == SpvOpTypeTensorARM;
    if (type->opcode == SpvOpTypeStruct) {
        spirv_count_steps(v, type->count);
        has_tensors = true;
        for (uint32_t i = 0; i < type->count; i++)
            has_tensors &= type->members[i].type->opcode == SpvOpTypeTensorARM;
    }
    REQUIRE(is_single || has_tensors, "the value must be a tensor, or a composite of tensors");
    if (v->at->word_count == DETAILS) {
        REQUIRE(is_single, "a composite of tensors needs an index");
        return;
    }
    REQUIRE(has_tensors, "only a composite of tensors takes an index");
    spirv_expect(v, DETAILS, UINT32);
    spirv_expect_constant(v, DETAILS);
}

void spirv_check_graph_debug_info(Validator *v) {
    uint32_t number = v->words[SPIRV_EXTENDED_NUMBER];
    REQUIRE(v->at->opcode == SpvOpExtInst, "a graph's debug information cannot refer forward");
    REQUIRE(v->result->opcode == SpvOpTypeVoid, "the result must be void");
    REQUIRE(opcode_of(v, v->words[SUBJECT_NAME]) == SpvOpString, "the name must be an OpString");
    if (number == DEBUG_GRAPH)
        REQUIRE(opcode_of(v, v->words[SUBJECT]) == SpvOpGraphARM, "the operand must be a graph");
    else if (number == DEBUG_OPERATION)
        check_debug_operation(v);
    else if (number == DEBUG_TENSOR)
        check_debug_tensor(v);
}

// SPV_ARM_tensors and SPV_ARM_graph: tensors, and the graphs that compute with them.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

enum { TENSOR_RANK = 3, TENSOR_SHAPE };

// A tensor type's `count` is its rank, if that is fixed.
static void check_tensor_type(Validator *v) {
    Type *type = node_at(v, v->at)->type;
    type->element = type_named(v, v->words[SPIRV_ELEMENT_TYPE]);
    REQUIRE(type->element->traits & SCALAR, "the elements of a tensor must be scalars");
    type->holds |= v->at->word_count > TENSOR_SHAPE ? 0 : HOLDS_NO_NULL;
    if (v->at->word_count == TENSOR_RANK)
        return;
    spirv_expect(v, TENSOR_RANK, INT | SCALAR);
    spirv_expect_constant(v, TENSOR_RANK);
    uint32_t rank = constant_or_nothing(v, v->words[TENSOR_RANK]);
    REQUIRE(rank != 0, "the rank must be positive");
    type->count = rank == NOTHING ? 0 : rank;
    if (v->at->word_count == TENSOR_SHAPE)
        return;
    spirv_expect_constant(v, TENSOR_SHAPE);
    uint32_t length = spirv_expect(v, TENSOR_SHAPE, INT | SCALAR | ARRAY)->count;
    REQUIRE(!length || !type->count || length == type->count,
            "the shape must have a size for each dimension");
    const Instruction *shape = definition(v, v->words[TENSOR_SHAPE]);
    spirv_count_steps(v, shape->word_count);
    for (uint32_t word = SPIRV_CONSTITUENTS;
         shape->opcode == SpvOpConstantComposite && word < shape->word_count; word++)
        REQUIRE(constant_or_nothing(v, words_at(v, shape)[word]) != 0,
                "each size in the shape must be positive");
}

static const Type *expect_tensor(Validator *v, uint32_t word) {
    const Type *tensor = operand_type(v, word);
    REQUIRE(tensor->opcode == SpvOpTypeTensorARM &&
                definition(v, tensor->words[SPIRV_DECLARED_ID])->word_count > TENSOR_RANK,
            "%s must be a tensor with a rank", spirv_operand_name(v, word));
    return tensor;
}

static void check_access(Validator *v, bool is_read) {
    enum { WRITTEN_VALUE = 3, MASK_OF_WRITE, MASK_OF_READ };
    uint32_t word = first_operand(v->at);
    const Type *tensor = expect_tensor(v, word);
    const Type *data = is_read ? v->result : operand_type(v, WRITTEN_VALUE);
    uint32_t length = spirv_expect(v, word + 1, INT | SCALAR | ARRAY)->count;
    REQUIRE(!length || !tensor->count || length == tensor->count,
            "there must be a coordinate for each dimension");
    REQUIRE((data->opcode == SpvOpTypeArray ? data->element : data) == tensor->element,
            "the value must be one of the tensor's elements, or an array of them");
    word = is_read ? MASK_OF_READ : MASK_OF_WRITE;
    uint32_t mask = word < v->at->word_count ? v->words[word] : 0;
    uint32_t for_writes = SpvTensorOperandsMakeElementAvailableARMMask;
    uint32_t for_reads =
        SpvTensorOperandsMakeElementVisibleARMMask | SpvTensorOperandsOutOfBoundsValueARMMask;
    REQUIRE(!(mask & (is_read ? for_writes : for_reads)), "a tensor operand is only for %s",
            is_read ? "writing" : "reading");
    if (mask & SpvTensorOperandsOutOfBoundsValueARMMask)
        spirv_expect_type(v, word + 1, tensor->element);
    REQUIRE(!(mask & (for_writes | SpvTensorOperandsMakeElementVisibleARMMask)) ||
                (mask & SpvTensorOperandsNonPrivateElementARMMask),
            "making an element available or visible needs NonPrivateElementARM");
}

static void check_size_query(Validator *v) {
    spirv_expect_result(v, INT | SCALAR);
    uint32_t rank = expect_tensor(v, SPIRV_FIRST_OPERAND)->count;
    spirv_expect(v, SPIRV_SECOND_OPERAND, INT | SCALAR);
    spirv_expect_constant(v, SPIRV_SECOND_OPERAND);
    uint32_t dimension = constant_or_nothing(v, v->words[SPIRV_SECOND_OPERAND]);
    REQUIRE(!rank || dimension == NOTHING || dimension < rank, "the tensor has no dimension %u",
            dimension);
}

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

static void check_graph_entry_point(Validator *v) {
    enum { GRAPH = 1, NAME };
    const Type *type = operand_type(v, GRAPH);
    REQUIRE(opcode_of(v, v->words[GRAPH]) == SpvOpGraphARM && type->opcode == SpvOpTypeGraphARM,
            "the operand must be a graph");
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

static void check_port(Validator *v, bool is_input) {
    enum { OUTPUT_VALUE = 1, OUTPUT_INDEX, INPUT_INDEX };
    uint32_t word = is_input ? INPUT_INDEX : OUTPUT_INDEX;
    const Type *graph = v->graph;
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
    const Type *type =
        type_named(v, graph->words[FIRST_INTERFACE_WORD + index + (is_input ? 0 : input_count)]);
    if (word + 1 < v->at->word_count) {
        uint32_t element = constant_or_nothing(v, v->words[word + 1]);
        REQUIRE(is_array(type) && (!type->count || element == NOTHING || element < type->count),
                "%s has no such element", type_name(v, type));
        type = type->element;
    }
    REQUIRE(type == (is_input ? v->result : operand_type(v, OUTPUT_VALUE)),
            "the value must have the type %s", type_name(v, type));
}

static void check_graph_end(Validator *v) {
    const Instruction *last = v->at - 1;
    while (node_at(v, last)->is_non_semantic)
        last--;
    REQUIRE(last->opcode == SpvOpGraphSetOutputARM, "a graph must end by setting an output");
}

void spirv_check_tensor(Validator *v) {
    uint32_t opcode = v->at->opcode;
    switch (opcode) {
    case SpvOpTypeTensorARM:
        check_tensor_type(v);
        break;
    case SpvOpTensorReadARM:
    case SpvOpTensorWriteARM:
        check_access(v, opcode == SpvOpTensorReadARM);
        break;
    case SpvOpTensorQuerySizeARM:
        check_size_query(v);
        break;
    case SpvOpTypeGraphARM:
        check_graph_type(v);
        break;
    case SpvOpGraphConstantARM:
        REQUIRE(v->result->opcode == SpvOpTypeTensorARM, "a graph's constant must be a tensor");
        break;
    case SpvOpGraphEntryPointARM:
        check_graph_entry_point(v);
        break;
    case SpvOpGraphARM:
        REQUIRE(v->result->opcode == SpvOpTypeGraphARM, "the result must have a graph type");
        v->graph = v->result;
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

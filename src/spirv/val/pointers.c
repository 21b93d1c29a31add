// Logical and variable pointers (section 2.16.1): which instructions may take and give one, and
// what one that varies may point to.
//
// The second part is a forward data flow. Each pointer has a few facts and one origin, which only
// ever grow, so every edge is followed a bounded number of times.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

static void require_variable(Validator *v, const Type *pointer) {
    REQUIRE(may_vary(v, pointer->storage),
            "this makes a pointer into %s vary, which the capabilities do not allow",
            storage_name(pointer->storage));
}

// Lists the instruction, once, for the data flow.
static void note_pointer_flow(Validator *v) {
    uint32_t index = index_of(v, v->at);
    if (v->has_variable_pointers && (!v->pointers.count || vec_last(&v->pointers) != index))
        vec_push(v->arena, &v->pointers, index);
}

void spirv_check_pointer_operand(Validator *v, const Type *pointer) {
    uint32_t opcode = v->at->opcode;
    uint32_t group = v->entry->instruction_class;
    spirv_limit_storage_class(v, pointer->storage);
    if (!is_logical(v, pointer) || group == SPIRV_CLASS_MEMORY) {
        if (opcode == SpvOpStore && v->has_variable_pointers &&
            is_pointer(operand_type(v, SPIRV_STORE_VALUE)))
            note_pointer_flow(v);
        return;
    }
    if (opcode == SpvOpReturnValue || opcode == SpvOpSelect || opcode == SpvOpPhi)
        require_variable(v, pointer);
    else
        REQUIRE(opcode == SpvOpCopyObject ||
                    (group != SPIRV_CLASS_COMPOSITE && group != SPIRV_CLASS_CONVERSION),
                "this instruction cannot take a logical pointer");
    if (opcode == SpvOpReturnValue || opcode == SpvOpFunctionCall)
        note_pointer_flow(v);
}

static bool makes_variable_pointer(uint32_t opcode) {
    return opcode == SpvOpSelect || opcode == SpvOpPhi || opcode == SpvOpFunctionCall ||
           opcode == SpvOpPtrAccessChain || opcode == SpvOpLoad || opcode == SpvOpConstantNull ||
           opcode == SpvOpUntypedPtrAccessChainKHR;
}

void spirv_check_pointer_result(Validator *v) {
    uint32_t opcode = v->at->opcode;
    Node *node = node_at(v, v->at);
    if (opcode == SpvOpCopyObject)
        node->root = root_index(v, v->words[SPIRV_FIRST_OPERAND]);
    else if (!root_index(v, v->at->result))
        node->root = index_of(v, v->at);
    if (v->block)
        spirv_limit_storage_class(v, v->result->storage);
    if (!is_logical(v, v->result))
        return;
    if (opcode == SpvOpFunction ||
        (makes_variable_pointer(opcode) && opcode != SpvOpUntypedPtrAccessChainKHR))
        require_variable(v, v->result);
    else
        REQUIRE(v->entry->instruction_class == SPIRV_CLASS_MEMORY || opcode == SpvOpCopyObject ||
                    opcode == SpvOpFunctionParameter || opcode == SpvOpUndef ||
                    began_in_extension(opcode),
                "this instruction cannot give a logical pointer");
    note_pointer_flow(v);
}

enum { VARIES = 1, IN_MATRIX = 2, MANY_ORIGINS = 4 };

typedef struct Edge {
    uint32_t target;
    Ordinal next;
} Edge;

typedef struct Flow {
    Validator *v;
    // These are by vertex. An instruction's index stands for its result, and that plus the number
    // of instructions for the pointer that is stored there.
    Ordinal *first_edges;
    uint32_t *origins;
    uint8_t *facts;
    VEC(Edge) edges;
    Words pending;
} Flow;

static uint32_t value_at(Validator *v, uint32_t word) {
    return index_of(v, definition(v, v->words[word]));
}

static uint32_t memory_at(Validator *v, uint32_t word) {
    return root_index(v, v->words[word]) + v->module->instruction_count;
}

static void connect(Flow *flow, uint32_t source, uint32_t target) {
    vec_push(flow->v->arena, &flow->edges, (Edge){target, flow->first_edges[source]});
    flow->first_edges[source] = flow->edges.count;
}

static bool chain_enters_matrix(Validator *v, const Type *type, uint32_t word) {
    for (; word < v->at->word_count && !(type->traits & MATRIX); word++)
        type = type->members ? type->members[constant_or_nothing(v, v->words[word])].type
                             : type->element;
    return word < v->at->word_count;
}

static void connect_call(Flow *flow, uint32_t self) {
    Validator *v = flow->v;
    const Instruction *parameter = definition(v, v->words[SPIRV_CALL_FUNCTION]);
    connect(flow, index_of(v, parameter), self);
    for (uint32_t word = SPIRV_CALL_ARGUMENTS; word < v->at->word_count; word++) {
        for (parameter++; parameter->opcode != SpvOpFunctionParameter; parameter++)
            spirv_count_steps(v, 1); // any amount of debug information may come between
        if (is_pointer(operand_type(v, word)))
            connect(flow, value_at(v, word), index_of(v, parameter));
    }
}

static void connect_instruction(Flow *flow, uint32_t self) {
    Validator *v = flow->v;
    uint32_t opcode = v->at->opcode;
    flow->facts[self] |= makes_variable_pointer(opcode) ? VARIES : 0;
    switch (opcode) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        flow->origins[self] = self;
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpCopyObject:
        connect(flow, value_at(v, SPIRV_CHAIN_BASE), self);
        if (chain_enters_matrix(v, operand_type(v, SPIRV_CHAIN_BASE)->element,
                                SPIRV_CHAIN_INDICES + (opcode == SpvOpPtrAccessChain)))
            flow->facts[self] |= IN_MATRIX;
        break;
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
        connect(flow, value_at(v, SPIRV_UNTYPED_BASE), self);
        if (chain_enters_matrix(v, type_named(v, v->words[SPIRV_UNTYPED_TYPE]),
                                SPIRV_UNTYPED_INDICES + (opcode == SpvOpUntypedPtrAccessChainKHR)))
            flow->facts[self] |= IN_MATRIX;
        break;
    case SpvOpSelect:
        connect(flow, value_at(v, SPIRV_SELECT_TRUE), self);
        connect(flow, value_at(v, SPIRV_SELECT_FALSE), self);
        break;
    case SpvOpPhi:
        for (uint32_t word = SPIRV_PHI_PAIRS; word < v->at->word_count; word += 2)
            connect(flow, value_at(v, word), self);
        break;
    case SpvOpLoad:
        connect(flow, memory_at(v, SPIRV_LOAD_POINTER), self);
        break;
    case SpvOpStore:
        connect(flow, value_at(v, SPIRV_STORE_VALUE), memory_at(v, SPIRV_STORE_POINTER));
        break;
    case SpvOpFunctionCall:
        connect_call(flow, self);
        break;
    case SpvOpReturnValue: {
        const Block *block = &v->blocks.items[node_at(v, v->at)->block];
        connect(flow, value_at(v, SPIRV_RETURN_VALUE),
                index_of(v, v->functions.items[block->function].instruction));
        break;
    }
    default:
        break;
    }
}

static void propagate(Flow *flow) {
    while (flow->pending.count) {
        uint32_t source = vec_pop(&flow->pending);
        uint32_t origin = flow->origins[source];
        for (Ordinal edge = flow->first_edges[source]; edge;
             edge = vec_nth(&flow->edges, edge).next) {
            uint32_t target = vec_nth(&flow->edges, edge).target;
            uint32_t known = flow->origins[target];
            uint8_t facts = flow->facts[target] | flow->facts[source];
            facts |= origin && known && origin != known ? MANY_ORIGINS : 0;
            if (facts == flow->facts[target] && (known || !origin))
                continue;
            flow->facts[target] = facts;
            flow->origins[target] = known ? known : origin;
            vec_push(flow->v->arena, &flow->pending, target);
        }
    }
}

static void check_varying(Validator *v, uint32_t facts) {
    const Type *data = node_at(v, v->at)->type->element;
    uint32_t opcode = v->at->opcode;
    REQUIRE(!is_array(data) || !is_block(data->base),
            "a variable pointer cannot point to an array of blocks");
    REQUIRE(!(data->holds & HOLDS_MATRIX),
            "a variable pointer cannot point to what is or holds a matrix");
    REQUIRE(!(facts & IN_MATRIX), "a variable pointer cannot point into a matrix");
    REQUIRE(!(facts & MANY_ORIGINS) || HAS(VariablePointers) ||
                (opcode != SpvOpSelect && opcode != SpvOpPhi),
            "without the VariablePointers capability, the choices must point into one variable");
}

void spirv_check_variable_pointers(Validator *v) {
    if (v->pointers.count == 0)
        return;
    const Instruction *instructions = v->module->instructions;
    size_t count = (size_t)v->module->instruction_count * 2;
    Flow flow = {.v = v,
                 .first_edges = NEW_ARRAY(v->arena, uint32_t, count),
                 .origins = NEW_ARRAY(v->arena, uint32_t, count),
                 .facts = NEW_ARRAY(v->arena, uint8_t, count)};
    for (uint32_t i = 0; i < v->pointers.count; i++) {
        point_at(v, &instructions[v->pointers.items[i]]);
        connect_instruction(&flow, v->pointers.items[i]);
        vec_push(v->arena, &flow.pending, v->pointers.items[i]);
    }
    propagate(&flow);
    for (uint32_t i = 0; i < v->module->instruction_count; i++) {
        point_at(v, &instructions[i]);
        if ((flow.facts[i] & VARIES) && v->at->opcode != SpvOpFunction &&
            is_pointer(v->nodes[i].type))
            check_varying(v, flow.facts[i]);
        if (v->at->opcode == SpvOpArrayLength || v->at->opcode == SpvOpUntypedArrayLengthKHR)
            REQUIRE(!(flow.facts[value_at(v, v->at->word_count - 2U)] & VARIES),
                    "an array cannot be measured through a variable pointer");
        if (v->at->opcode == SpvOpStore && (flow.facts[value_at(v, SPIRV_STORE_POINTER)] & VARIES))
            REQUIRE(!(operand_type(v, SPIRV_STORE_VALUE)->holds & HOLDS_MATRIX),
                    "a matrix cannot be stored through a variable pointer");
        if (v->at->opcode == SpvOpLoad && (flow.facts[value_at(v, SPIRV_LOAD_POINTER)] & VARIES))
            REQUIRE(!(v->nodes[i].type->holds & HOLDS_MATRIX),
                    "a matrix cannot be loaded through a variable pointer");
        if (v->at->opcode == SpvOpLoad && is_pointer(v->nodes[i].type))
            REQUIRE(!(flow.facts[value_at(v, SPIRV_LOAD_POINTER)] & VARIES) ||
                        (v->nodes[i].type->holds & HOLDS_ADDRESS),
                    "a logical pointer cannot be loaded through a variable pointer");
    }
}

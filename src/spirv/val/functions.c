// Functions, calls, and the operands of control-flow instructions. flow.c has the graph's rules.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

static const Type *parameter_type(Validator *v, const Type *signature, uint32_t i) {
    return type_named(v, signature->words[SPIRV_SIGNATURE_PARAMETERS + i]);
}

static void check_header(Validator *v) {
    const Type *signature = type_named(v, v->words[SPIRV_FUNCTION_SIGNATURE]);
    REQUIRE(signature->opcode == SpvOpTypeFunction, "%s is not a function type",
            type_name(v, signature));
    REQUIRE(signature->element == v->result, "the result must be the function type's return type");
    bool is_imported = node_at(v, v->at)->decorations->linkage == SpvLinkageTypeImport;
    REQUIRE(is_imported == (v->function->block_count == 0),
            "a function has no body if, and only if, it is imported");
    uint32_t count = 0;
    for (const Instruction *at = v->at + 1;
         at->opcode != SpvOpLabel && at->opcode != SpvOpFunctionEnd; at++) {
        if (at->opcode != SpvOpFunctionParameter)
            continue;
        REQUIRE(count >= signature->count ||
                    node_at(v, at)->type == parameter_type(v, signature, count),
                "the parameter %s must have the type %s", spirv_id_name(v, at->result),
                type_name(v, parameter_type(v, signature, count)));
        count++;
    }
    REQUIRE(count == signature->count, "the function has %u parameters, but its type has %u", count,
            signature->count);
}

static void check_pointer_argument(Validator *v, uint32_t word, uint32_t storage) {
    if (may_vary(v, storage))
        return;
    REQUIRE(storage == SpvStorageClassUniformConstant || storage == SpvStorageClassFunction ||
                storage == SpvStorageClassPrivate || storage == SpvStorageClassWorkgroup ||
                storage == SpvStorageClassAtomicCounter || storage == SpvStorageClassTileImageEXT,
            "with these capabilities, a pointer into %s cannot be an argument",
            storage_name(storage));
    uint32_t opcode = opcode_of(v, v->words[word]);
    REQUIRE(storage == SpvStorageClassUniformConstant || is_variable(opcode) ||
                opcode == SpvOpFunctionParameter,
            "the argument %s must be a variable or a parameter", spirv_id_name(v, v->words[word]));
}

static void check_call(Validator *v) {
    const Instruction *callee = definition(v, v->words[SPIRV_CALL_FUNCTION]);
    REQUIRE(callee->opcode == SpvOpFunction, "%s is not a function",
            spirv_id_name(v, callee->result));
    const Type *signature = type_named(v, words_at(v, callee)[SPIRV_FUNCTION_SIGNATURE]);
    REQUIRE(signature->opcode == SpvOpTypeFunction && signature->element == v->result,
            "the result must have the function's return type");
    REQUIRE(spirv_count_from(v->at, SPIRV_CALL_ARGUMENTS) == signature->count,
            "the function takes %u arguments", signature->count);
    for (uint32_t word = SPIRV_CALL_ARGUMENTS; word < v->at->word_count; word++) {
        const Type *wanted = parameter_type(v, signature, word - SPIRV_CALL_ARGUMENTS);
        const Type *given = operand_type(v, word);
        if (!((v->relaxations & SPIRV_RELAX_BEFORE_LEGALISATION) && is_pointer(wanted) &&
              is_pointer(given) && wanted->element->logical == given->element->logical &&
              (!DECORATED(wanted, ArrayStride) ||
               wanted->decorations->stride == given->decorations->stride)))
            spirv_expect_type(v, word, wanted);
        if (is_pointer(wanted) && is_logical(v, wanted))
            check_pointer_argument(v, word, wanted->storage);
    }
    uint32_t number = node_at(v, callee)->block;
    Function *target = &v->functions.items[number];
    uint32_t stamp = current_function(v);
    if (target->visit != stamp)
        vec_push(v->arena, &v->function->callees, number);
    target->visit = stamp;
    target->is_called = true;
}

void spirv_check_function(Validator *v) {
    if (v->at->opcode == SpvOpFunction)
        check_header(v);
    else if (v->at->opcode == SpvOpFunctionCall)
        check_call(v);
}

static void check_phi(Validator *v) {
    const Block *here = &v->blocks.items[v->block];
    uint32_t opcode = v->result->opcode;
    REQUIRE(opcode != SpvOpTypeVoid, "a value cannot be void");
    REQUIRE(!is_image_or_sampler_type(opcode) || HAS(BindlessTextureNV) ||
                (v->relaxations & SPIRV_RELAX_BEFORE_LEGALISATION),
            "OpPhi cannot choose between images or samplers");
    REQUIRE(!is_pointer(v->result) || v->addressing != SpvAddressingModelLogical ||
                v->has_variable_pointers,
            "choosing between pointers needs a capability for variable pointers");
    REQUIRE(spirv_count_from(v->at, SPIRV_PHI_PAIRS) == here->predecessor_count * 2,
            "there must be a value for each of the block's %u predecessors",
            here->predecessor_count);
    for (uint32_t word = SPIRV_PHI_PAIRS; word < v->at->word_count; word += 2) {
        spirv_expect_type(v, word, v->result);
        const Instruction *label = definition(v, v->words[word + 1]);
        Node *parent = node_at(v, label);
        REQUIRE(label->opcode == SpvOpLabel &&
                    map_get(&v->edges, (uint64_t)parent->block << 32 | v->block),
                "%s does not branch to this block", spirv_id_name(v, label->result));
        REQUIRE(parent->visit != index_of(v, v->at), "%s is named twice",
                spirv_id_name(v, label->result));
        parent->visit = index_of(v, v->at);

        const Instruction *value = definition(v, v->words[word]);
        REQUIRE(value->opcode != SpvOpFunction, "a function is not a value");
        const Block *home = &v->blocks.items[node_at(v, value)->block];
        const Block *from = &v->blocks.items[parent->block];
        REQUIRE(!home->label || !from->enter || block_dominates(home, from),
                "the definition of %s does not dominate %s", spirv_id_name(v, value->result),
                spirv_id_name(v, label->result));
    }
}

static void check_loop_control(Validator *v) {
    uint32_t mask = v->words[SPIRV_LOOP_CONTROL];
    REQUIRE(!(mask & SpvLoopControlDontUnrollMask) ||
                !(mask & (SpvLoopControlUnrollMask | SpvLoopControlPeelCountMask |
                          SpvLoopControlPartialCountMask)),
            "DontUnroll excludes Unroll, PeelCount and PartialCount");
    uint32_t word = SPIRV_LOOP_PARAMETERS;
    for (uint32_t bit = SpvLoopControlDependencyLengthMask;
         bit < SpvLoopControlIterationMultipleMask; bit <<= 1)
        word += (mask & bit) != 0;
    REQUIRE(!(mask & SpvLoopControlIterationMultipleMask) || v->words[word] != 0,
            "IterationMultiple must be positive");
}

void spirv_check_control(Validator *v) {
    enum { MESSAGE_TYPE = 1, MESSAGE };
    const Type *returned = node_at(v, v->function->instruction)->type;
    switch (v->at->opcode) {
    case SpvOpPhi:
        check_phi(v);
        break;
    case SpvOpLoopMerge:
        check_loop_control(v);
        break;
    case SpvOpBranchConditional:
        spirv_expect(v, SPIRV_BRANCH_CONDITION, BOOLEAN);
        REQUIRE(v->at->word_count == SPIRV_BRANCH_WEIGHTS ||
                    v->at->word_count == SPIRV_BRANCH_WEIGHTS + 2,
                "there must be two branch weights, or none");
        REQUIRE(v->version < SPIRV_1_6 ||
                    v->words[SPIRV_BRANCH_TRUE] != v->words[SPIRV_BRANCH_FALSE],
                "from SPIR-V 1.6, the two targets must differ");
        break;
    case SpvOpSwitch: {
        uint32_t words_per_case =
            (spirv_expect(v, SPIRV_SWITCH_SELECTOR, INT | SCALAR)->width + 31) / 32 + 1;
        REQUIRE((spirv_count_from(v->at, SPIRV_SWITCH_CASES)) / words_per_case <=
                    v->limits[SPIRV_LIMIT_SWITCH_BRANCHES],
                "the switch passes the limit of %u cases", v->limits[SPIRV_LIMIT_SWITCH_BRANCHES]);
        break;
    }
    case SpvOpReturn:
        REQUIRE(returned->opcode == SpvOpTypeVoid, "the function must return a value");
        break;
    case SpvOpReturnValue:
        REQUIRE(returned->opcode != SpvOpTypeVoid, "the function returns no value");
        spirv_expect_type(v, SPIRV_RETURN_VALUE, returned);
        break;
    case SpvOpAbortKHR:
        REQUIRE(type_named(v, v->words[MESSAGE_TYPE])->logical == operand_type(v, MESSAGE)->logical,
                "the message must logically match its type");
        break;
    default:
        break;
    }
}

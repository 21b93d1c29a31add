// Rules for every operand: what an id may name, and that its definition dominates its use.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

static bool is_about_ids(const Validator *v) {
    uint32_t group = v->entry->instruction_class;
    return group == SPIRV_CLASS_DEBUG || group == SPIRV_CLASS_ANNOTATION;
}

static bool is_debug_info(const Validator *v) {
    if (!is_extended(v->at->opcode))
        return false;
    SpirvKind set = extended_set(v, v->at);
    return node_at(v, v->at)->is_non_semantic || set == SpvKindOpenClDebugInfo ||
           set == SpvKindOldDebugInfo;
}

static bool takes_function(uint32_t opcode) {
    return opcode == SpvOpFunctionCall || opcode == SpvOpCooperativeMatrixReduceEXT ||
           opcode == SpvOpCooperativeMatrixPerElementOpEXT ||
           opcode == SpvOpCooperativeMatrixLoadTensorNV ||
           opcode == SpvOpConstantFunctionPointerINTEL ||
           spirv_opcode(opcode)->instruction_class == SPIRV_CLASS_DEVICE_SIDE_ENQUEUE;
}

static bool takes_type(const Validator *v) {
    switch (v->at->opcode == SpvOpSpecConstantOp ? v->words[SPIRV_SPEC_OPCODE] : v->at->opcode) {
    case SpvOpFunction:
    case SpvOpCooperativeMatrixLengthKHR:
    case SpvOpCooperativeMatrixLengthNV:
    case SpvOpUntypedVariableKHR:
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
    case SpvOpUntypedArrayLengthKHR:
    case SpvOpUntypedImageTexelPointerEXT:
    case SpvOpConstantSizeOfEXT:
    case SpvOpAbortKHR:
    case SpvOpSizeOf:
    case SpvOpAsmINTEL:
    case SpvOpTypeForwardPointer:
    case SpvOpExecutionModeId:
        return true;
    default:
        return declares_type(v, v->at);
    }
}

static bool may_refer_forward(const Validator *v, uint32_t word, const Instruction *target) {
    switch (v->at->opcode) {
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return word > SPIRV_STATEMENT_OPERANDS;
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpPhi:
    case SpvOpBranch:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
    case SpvOpTypeForwardPointer:
    case SpvOpExtInstWithForwardRefsKHR:
    case SpvOpConditionalExtensionINTEL:
    case SpvOpGraphEntryPointARM:
        return true;
    case SpvOpExtInst: {
        // The size and members of a type, and the code of a function.
        enum { FIRST_FORWARD_WORD = 12 };
        SpirvKind set = extended_set(v, v->at);
        return (set == SpvKindOpenClDebugInfo || set == SpvKindOldDebugInfo) &&
               (v->words[SPIRV_EXTENDED_NUMBER] == SpvDebugTypeComposite ||
                v->words[SPIRV_EXTENDED_NUMBER] == SpvDebugFunction) &&
               word >= FIRST_FORWARD_WORD;
    }
    default:
        break;
    }
    if (declares_type(v, v->at))
        return node_at(v, target)->is_declared_forward && target != v->at;
    return v->entry->instruction_class == SPIRV_CLASS_ANNOTATION ||
           v->entry->instruction_class == SPIRV_CLASS_MODE_SETTING ||
           (target->opcode == SpvOpFunction && takes_function(v->at->opcode));
}

// For an id that is not a value.
static void check_other_use(Validator *v, const Instruction *target) {
    uint32_t opcode = v->at->opcode;
    uint32_t group = v->entry->instruction_class;
    if (target->opcode == SpvOpDecorationGroup)
        REQUIRE(opcode == SpvOpName || group == SPIRV_CLASS_ANNOTATION || is_debug_info(v),
                "a decoration group can only be named, decorated and applied");
    if (is_about_ids(v) || is_debug_info(v) || takes_type(v))
        return;
    bool is_allowed = group == SPIRV_CLASS_MODE_SETTING;
    if (target->opcode == SpvOpFunction)
        is_allowed |= takes_function(opcode);
    else if (target->opcode == SpvOpLabel)
        is_allowed |= takes_labels(opcode);
    else if (!declares_type(v, target))
        is_allowed |= is_extended(opcode) || began_in_extension(target->opcode);
    REQUIRE(is_allowed, "%s is not a value", spirv_id_name(v, target->result));
}

static void check_dominance(Validator *v, const Instruction *target, const Node *node) {
    if (target->opcode == SpvOpFunctionParameter) {
        REQUIRE(node->owner == current_function(v), "%s is a parameter of another function",
                spirv_id_name(v, target->result));
        return;
    }
    const Block *home = &v->blocks.items[node->block];
    const Block *here = &v->blocks.items[v->block];
    if (!node->block || !here->enter || v->at->opcode == SpvOpPhi)
        return;
    REQUIRE(block_dominates(home, here), "the definition of %s does not dominate this use",
            spirv_id_name(v, target->result));
}

static void note_global_use(Validator *v, const Instruction *variable, Node *node) {
    uint32_t stamp = current_function(v);
    if (node->visit != stamp) {
        node->visit = stamp;
        vec_push(v->arena, &v->function->globals, index_of(v, variable));
    }
}

static bool takes_storage_only_value(const Validator *v) {
    uint32_t opcode = v->at->opcode;
    return opcode == SpvOpStore || opcode == SpvOpCopyObject || changes_width(opcode) ||
           v->entry->instruction_class == SPIRV_CLASS_ANNOTATION || opcode == SpvOpName;
}

static bool takes_sampled_image(const Validator *v) {
    uint32_t opcode = v->at->opcode;
    return (opcode != SpvOpPhi || (v->relaxations & SPIRV_RELAX_BEFORE_LEGALISATION)) &&
           opcode != SpvOpSelect && opcode != SpvOpFunctionCall;
}

// The rules of a few kinds of value about where they may go.
static void check_special_value(Validator *v, const Instruction *target, const Node *node) {
    if (v->vulkan && DECORATED(node, BuiltIn))
        spirv_limit_stages(v, WORKGROUPS, "[WorkgroupSize-WorkgroupSize-04425] WorkgroupSize");
    if (target->opcode == SpvOpSampledImage) {
        REQUIRE(node->block == v->block || v->at->opcode == SpvOpPhi,
                "an OpSampledImage must be used in its own block");
        REQUIRE(takes_sampled_image(v), "the result of OpSampledImage cannot be used here");
    }
    if (DECORATED(node, FPRoundingMode) && v->is_shader && v->at->opcode != SpvOpFConvert &&
        !is_debug_info(v)) {
        REQUIRE(v->at->opcode == SpvOpStore, "a value with FPRoundingMode can only be stored");
        const Type *pointer = operand_type(v, SPIRV_STORE_POINTER);
        REQUIRE(spirv_matches(pointer->element, FLOAT | ENCODED | LANES | BITS16),
                "a value with FPRoundingMode must be stored as 16-bit floats");
        REQUIRE(is_stage_io(pointer->storage) || spirv_has_layout(v, pointer->storage),
                "a value with FPRoundingMode cannot be stored in %s",
                storage_name(pointer->storage));
    }
}

static void check_id(Validator *v, uint32_t word) {
    const Instruction *target = definition(v, v->words[word]);
    Node *node = node_at(v, target);
    if (target >= v->at)
        REQUIRE(may_refer_forward(v, word, target), "%s is used before its definition",
                spirv_id_name(v, target->result));
    if (!target->type || target->opcode == SpvOpFunction) {
        check_other_use(v, target);
        return;
    }
    if (node->is_non_semantic)
        REQUIRE(is_about_ids(v) || is_debug_info(v),
                "only a non-semantic instruction may use the result of another");
    if (node->type->holds & v->storage_only)
        REQUIRE(
            takes_storage_only_value(v),
            "without Int8, Int16 or Float16, a value of that type such as %s can only be copied, stored or converted in width",
            spirv_id_name(v, target->result));
    if (!v->function)
        return;
    if (node->block != v->block)
        check_dominance(v, target, node);
    if (is_pointer(node->type)) {
        if (!node->block && is_variable(target->opcode))
            note_global_use(v, target, node);
        spirv_check_pointer_operand(v, node->type);
    } else if (target->opcode == SpvOpSampledImage || node->decorations->bits) {
        check_special_value(v, target, node);
    }
}

// The bits above a narrow number must extend it.
static void check_literal(Validator *v, uint32_t word) {
    const Instruction *type = spirv_literal_type(v->module, v->at);
    const uint32_t *declaration = words_at(v, type);
    uint32_t used = declaration[SPIRV_NUMBER_WIDTH] % 32;
    if (used == 0)
        return;
    uint32_t last = v->words[word + declaration[SPIRV_NUMBER_WIDTH] / 32];
    bool is_negative = type->opcode == SpvOpTypeInt && declaration[SPIRV_INT_SIGNEDNESS] &&
                       (last >> (used - 1) & 1);
    REQUIRE(last >> used == (is_negative ? UINT32_MAX >> used : 0),
            "the unused high bits of a literal must be 0, or extend the sign of a signed integer");
}

void spirv_check_operands(Validator *v) {
    const uint8_t *kinds = v->module->kinds + v->at->offset;
    uint32_t first = 1U + (v->at->type != 0) + (v->at->result != 0);
    for (uint32_t word = first; word < v->at->word_count; word++) {
        SpirvKind kind = (SpirvKind)kinds[word];
        if (spirv_is_id(kind))
            check_id(v, word);
        else if (kind == SpvKindLiteralContextDependentNumber)
            check_literal(v, word);
        else if (!repeats_form(v) && kinds[word] < SpvKindExtension &&
                 kind != SpvKindLiteralInteger)
            spirv_check_enumerant(v, kind, v->words[word]);
    }
    REQUIRE(v->result->opcode != SpvOpTypeFunction || v->at->opcode == SpvOpUndef,
            "a value cannot have a function type");
}

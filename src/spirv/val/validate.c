// The validator's passes, in order, and which file checks each instruction.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

void spirv_count_steps(Validator *v, uint32_t count) {
    enum { ALLOWANCE = 1 << 25, STEPS_PER_WORD = 16 };
    v->steps += count;
    REQUIRE(v->steps <= ALLOWANCE + (uint64_t)STEPS_PER_WORD * v->module->word_count,
            "checking what is shared here passes the limit of %d steps, plus %d for each word",
            ALLOWANCE, STEPS_PER_WORD);
}

static void check_header(Validator *v) {
    const SpirvModule *module = v->module;
    const SpirvEnvironment *environment = v->options->environment;
    uint32_t major = module->version >> 16 & 0xFF;
    uint32_t minor = module->version >> 8 & 0xFF;
    v->version = (SpirvVersion)(major << 4 | minor);
    REQUIRE(major == 1 && v->version <= SPIRV_1_6 &&
                spirv_version_word(v->version) == module->version,
            "0x%08x is not a version of SPIR-V", module->version);
    REQUIRE(v->version <= environment->version, "SPIR-V %u.%u is too new for %s", major, minor,
            environment->name);
    REQUIRE(module->bound <= v->limits[SPIRV_LIMIT_ID_BOUND],
            "the id bound, %u, passes the limit of %u", module->bound,
            v->limits[SPIRV_LIMIT_ID_BOUND]);
}

static void check_debug(Validator *v) {
    const uint32_t *words = v->words;
    if (v->at->opcode == SpvOpLine) {
        REQUIRE(opcode_of(v, words[SPIRV_LINE_FILE]) == SpvOpString,
                "the file must be an OpString");
    } else if (v->at->opcode == SpvOpMemberName) {
        REQUIRE(opcode_of(v, words[SPIRV_TARGET]) == SpvOpTypeStruct, "only a struct has members");
        REQUIRE(words[SPIRV_TARGET_MEMBER] < type_named(v, words[SPIRV_TARGET])->count,
                "the struct has no member %u", words[SPIRV_TARGET_MEMBER]);
    } else if (v->at->opcode == SpvOpSourceContinued) {
        REQUIRE(v->at[-1].opcode == SpvOpSource || v->at[-1].opcode == SpvOpSourceContinued,
                "OpSourceContinued must follow OpSource or another of its kind");
    }
}

// Instructions that the grammar's classes would send elsewhere. Returns false for the others.
static bool check_by_opcode(Validator *v) {
    switch (v->at->opcode) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        spirv_check_variable(v);
        return true;
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
        spirv_check_extended(v);
        return true;
    case SpvOpExtInstImport:
        spirv_check_import(v);
        return true;
    case SpvOpUndef:
    case SpvOpPoisonKHR:
        spirv_check_constant(v);
        return true;
    case SpvOpImageTexelPointer:
    case SpvOpUntypedImageTexelPointerEXT:
        spirv_check_image(v);
        return true;
    case SpvOpSetMeshOutputsEXT:
        spirv_note_mesh_counts(v);
        return true;
    case SpvOpBeginInvocationInterlockEXT:
    case SpvOpEndInvocationInterlockEXT:
        v->function->interlock = v->at;
        return true;
    case SpvOpTraceRayKHR:
    case SpvOpTraceRayMotionNV:
    case SpvOpExecuteCallableKHR:
    case SpvOpReportIntersectionKHR:
    case SpvOpReorderThreadWithHintNV:
    case SpvOpReorderThreadWithHitObjectNV:
    case SpvOpReorderThreadWithHintEXT:
    case SpvOpReorderThreadWithHitObjectEXT:
    case SpvOpHitObjectReorderExecuteShaderEXT:
    case SpvOpHitObjectTraceReorderExecuteEXT:
    case SpvOpHitObjectTraceMotionReorderExecuteEXT:
        v->function->repack = v->at;
        return false; // its operands are checked as usual
    case SpvOpBitCastArrayQCOM:
    case SpvOpExtractSubArrayQCOM:
    case SpvOpCompositeConstructCoopMatQCOM:
    case SpvOpCompositeExtractCoopMatQCOM:
        spirv_check_matrix_array(v);
        return true;
    case SpvOpFDot2MixAcc32VALVE:
    case SpvOpFDot2MixAcc16VALVE:
        spirv_check_mixed_dot(v);
        return true;
    case SpvOpReadClockKHR:
        spirv_check_barrier(v);
        return true;
    case SpvOpSelect:
    case SpvOpConvertUToAccelerationStructureKHR:
        spirv_check_conversion(v);
        return true;
    default:
        return false;
    }
}

static void check_by_class(Validator *v) {
    switch (v->entry->instruction_class) {
    case SPIRV_CLASS_DEBUG:
        check_debug(v);
        break;
    case SPIRV_CLASS_CONSTANT_CREATION:
        spirv_check_constant(v);
        break;
    case SPIRV_CLASS_MEMORY:
        spirv_check_memory(v);
        break;
    case SPIRV_CLASS_FUNCTION:
        spirv_check_function(v);
        break;
    case SPIRV_CLASS_IMAGE:
        spirv_check_image(v);
        break;
    case SPIRV_CLASS_CONVERSION:
        spirv_check_conversion(v);
        break;
    case SPIRV_CLASS_COMPOSITE:
        spirv_check_composite(v);
        break;
    case SPIRV_CLASS_ARITHMETIC:
    case SPIRV_CLASS_BIT:
        spirv_check_arithmetic(v);
        break;
    case SPIRV_CLASS_CONTROL_FLOW:
        spirv_check_control(v);
        break;
    case SPIRV_CLASS_ATOMIC:
        spirv_check_atomic(v);
        break;
    case SPIRV_CLASS_BARRIER:
        spirv_check_barrier(v);
        break;
    case SPIRV_CLASS_TENSOR:
        spirv_check_tensor(v);
        break;
    case SPIRV_CLASS_GRAPH:
        spirv_check_graph(v);
        break;
    case SPIRV_CLASS_GROUP:
    case SPIRV_CLASS_NON_UNIFORM:
        spirv_check_group(v);
        break;
    default:
        break;
    }
}

static void check_instruction(Validator *v, const Instruction *at) {
    const Node *node = node_at(v, at);
    point_at(v, at);
    v->entry = spirv_opcode(at->opcode);
    v->result = at->type ? node->type : &v->no_type;
    v->block = at->opcode == SpvOpFunction ? 0 : node->block;
    if (at->opcode == SpvOpFunction)
        v->function = &v->functions.items[node->block];

    if (!repeats_form(v))
        spirv_check_opcode_needs(v);
    spirv_check_operands(v);
    if (declares_type(v, at)) {
        spirv_check_type(v);
        return;
    }
    if (v->block)
        spirv_check_shape(v, at->opcode, first_operand(at));
    if (!check_by_opcode(v))
        check_by_class(v);
    if (began_in_extension(at->opcode))
        spirv_check_cooperative(v);
    if (is_pointer(v->result))
        spirv_check_pointer_result(v);

    if (at->opcode == SpvOpFunction)
        spirv_check_flow(v);
    else if (at->opcode == SpvOpFunctionEnd)
        v->function = NULL;
}

static void check_module(Validator *v) {
    check_header(v);
    spirv_read_capabilities(v);
    spirv_read_structure(v);
    for (uint32_t i = 0; i < v->module->instruction_count; i++)
        check_instruction(v, &v->module->instructions[i]);
    spirv_check_decorations(v);
    spirv_check_entry_points(v);
    if (HAS(GraphARM))
        spirv_check_graph_entry_points(v);
    spirv_check_layouts(v);
    spirv_check_variable_pointers(v);
    if (!v->options->is_quiet)
        spirv_warn_of_unchecked(v);
}

static void take_options(Validator *v, const SpirvValidation *given) {
    static const uint32_t universal_limits[SPIRV_LIMIT_COUNT] = {
        [SPIRV_LIMIT_STRUCT_MEMBERS] = 16383,   [SPIRV_LIMIT_STRUCT_DEPTH] = 255,
        [SPIRV_LIMIT_LOCAL_VARIABLES] = 524287, [SPIRV_LIMIT_GLOBAL_VARIABLES] = 65535,
        [SPIRV_LIMIT_SWITCH_BRANCHES] = 16383,  [SPIRV_LIMIT_FUNCTION_ARGUMENTS] = 255,
        [SPIRV_LIMIT_NESTING_DEPTH] = 1023,     [SPIRV_LIMIT_INDEXES] = 255,
        [SPIRV_LIMIT_ID_BOUND] = 0x3FFFFF};
    SpirvValidation *options = COPY_ARRAY(v->arena, given, 1);
    if (!options->environment)
        options->environment = spirv_find_environment(STR(""));
    v->options = options;
    for (uint32_t i = 0; i < SPIRV_LIMIT_COUNT; i++)
        v->limits[i] = options->limits[i] ? options->limits[i] : universal_limits[i];
    if (options->environment->api == SPIRV_API_VULKAN)
        v->vulkan = options->environment->api_version;
    v->relaxations = options->relaxations;
    if (v->relaxations & SPIRV_RELAX_BEFORE_LEGALISATION)
        v->relaxations |= SPIRV_RELAX_LOGICAL_POINTERS;
    if (v->vulkan >= VULKAN_1_1)
        v->relaxations |= SPIRV_RELAX_BLOCK_LAYOUT;
    if (v->vulkan >= VULKAN_1_3 || !v->vulkan)
        v->relaxations |= SPIRV_RELAX_LOCAL_SIZE_ID;
}

static bool passes(Validator *v) {
    if (setjmp(v->escape) != 0)
        return false;
    check_module(v);
    return true;
}

bool spirv_validate(Job *job, const SpirvModule *module, const SpirvValidation *options) {
    Validator validator = {.job = job, .arena = &job->arena, .module = module};
    take_options(&validator, options);
    ArenaMark mark = arena_mark(&job->scratch);
    bool is_valid = passes(&validator);
    arena_rewind(&job->scratch, mark);
    return is_valid;
}

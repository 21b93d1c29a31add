// The first pass: checks the module's logical layout (section 2.4), and finds its types, functions,
// blocks, entry points and decorations.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

// In the order that a module must have them.
typedef enum Section {
    CAPABILITIES,
    EXTENSIONS,
    IMPORTS,
    MEMORY_MODEL,
    HANDLE_WIDTH,
    ENTRY_POINTS,
    EXECUTION_MODES,
    SOURCES,
    NAMES,
    PROCESSES,
    ANNOTATIONS,
    DECLARATIONS,
    FUNCTIONS,
    GRAPHS,
} Section;

typedef struct Reader {
    Section section;
    bool has_memory_model, has_handle_width, has_definition;
    bool in_graph;
    bool takes_phis, takes_variables; // nothing else has come in this block yet
} Reader;

static const Decorations undecorated;

static bool is_type_declaration(const SpirvEntry *entry) {
    return entry->instruction_class == SPIRV_CLASS_TYPE_DECLARATION ||
           (began_in_extension(entry->value) && strncmp(spirv_name(entry->name), "OpType", 6) == 0);
}

// FUNCTIONS for all that may be in one.
static Section section_of(const SpirvEntry *entry) {
    switch (entry->value) {
    case SpvOpCapability:
    case SpvOpConditionalCapabilityINTEL:
        return CAPABILITIES;
    case SpvOpExtension:
    case SpvOpConditionalExtensionINTEL:
        return EXTENSIONS;
    case SpvOpExtInstImport:
        return IMPORTS;
    case SpvOpMemoryModel:
        return MEMORY_MODEL;
    case SpvOpSamplerImageAddressingModeNV:
        return HANDLE_WIDTH;
    case SpvOpEntryPoint:
    case SpvOpConditionalEntryPointINTEL:
        return ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return EXECUTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return SOURCES;
    case SpvOpName:
    case SpvOpMemberName:
        return NAMES;
    case SpvOpModuleProcessed:
        return PROCESSES;
    case SpvOpConstantStringAMDX:
    case SpvOpSpecConstantStringAMDX:
    case SpvOpGraphConstantARM:
    case SpvOpAsmTargetINTEL:
    case SpvOpAsmINTEL:
    case SpvOpConstantFunctionPointerINTEL:
        return DECLARATIONS;
    default:
        break;
    }
    if (entry->instruction_class == SPIRV_CLASS_ANNOTATION)
        return ANNOTATIONS;
    if (entry->instruction_class == SPIRV_CLASS_CONSTANT_CREATION || is_type_declaration(entry))
        return DECLARATIONS;
    return entry->instruction_class == SPIRV_CLASS_GRAPH ? GRAPHS : FUNCTIONS;
}

static bool is_terminator(uint32_t opcode) {
    return is_core_terminator(opcode) || opcode == SpvOpTerminateInvocation ||
           opcode == SpvOpIgnoreIntersectionKHR || opcode == SpvOpTerminateRayKHR ||
           opcode == SpvOpEmitMeshTasksEXT || opcode == SpvOpAbortKHR;
}

static void create_type(Validator *v, const Instruction *at) {
    Node *node = node_at(v, at);
    if (node->type != &v->no_type)
        return;
    Type *type = COPY_ARRAY(v->arena, &v->no_type, 1);
    type->words = words_at(v, at);
    type->opcode = at->opcode;
    type->base = type;
    type->logical = at->result;
    if (at->opcode == SpvOpTypePointer || at->opcode == SpvOpTypeUntypedPointerKHR) {
        type->storage = type->words[SPIRV_POINTER_STORAGE];
        bool is_address = type->storage == SpvStorageClassPhysicalStorageBuffer;
        type->holds = is_address ? HOLDS_ADDRESS | HOLDS_NO_NULL : HOLDS_POINTER;
        type->pointer = is_address ? NULL : type;
        type->width = 64;
    } else if (at->opcode == SpvOpTypeStruct) {
        type->count = spirv_count_from(at, SPIRV_STRUCT_MEMBERS);
        type->members = NEW_ARRAY(v->arena, Member, type->count);
        for (uint32_t i = 0; i < type->count; i++)
            type->members[i] = (Member){&v->no_type, &undecorated};
    }
    node->type = type;
}

static void read_forward_pointer(Validator *v) {
    const Instruction *pointer = definition(v, v->words[SPIRV_DECLARED_ID]);
    REQUIRE(pointer->opcode == SpvOpTypePointer || pointer->opcode == SpvOpTypeUntypedPointerKHR,
            "only a pointer type can be declared forward");
    const uint32_t *words = words_at(v, pointer);
    REQUIRE(words[SPIRV_POINTER_STORAGE] == v->words[SPIRV_POINTER_STORAGE],
            "the storage class differs from that of the pointer type");
    REQUIRE(pointer->opcode != SpvOpTypePointer ||
                opcode_of(v, words[SPIRV_POINTER_POINTEE]) == SpvOpTypeStruct,
            "a forward pointer must point to a struct");
    VULKAN_REQUIRES(
        words[SPIRV_POINTER_STORAGE] == SpvStorageClassPhysicalStorageBuffer,
        "[OpTypeForwardPointer-04711] a forward pointer must be a PhysicalStorageBuffer one");
    create_type(v, pointer);
    node_at(v, pointer)->is_declared_forward = true;
}

// Where an extended instruction may be.
enum { OUTSIDE_FUNCTIONS = 1, INSIDE_FUNCTIONS = 2, AMONG_VARIABLES = 4, BETWEEN_BLOCKS = 8 };

static uint32_t where_extended_may_be(Validator *v) {
    SpirvKind set = extended_set(v, v->at);
    uint32_t number = v->words[SPIRV_EXTENDED_NUMBER];
    bool is_non_semantic =
        spirv_imports_non_semantic(words_at(v, definition(v, v->words[SPIRV_EXTENDED_SET])));
    node_at(v, v->at)->is_non_semantic = is_non_semantic;
    if (set != SpvKindShaderDebugInfo && set != SpvKindOpenClDebugInfo &&
        set != SpvKindOldDebugInfo)
        return is_non_semantic ? OUTSIDE_FUNCTIONS | INSIDE_FUNCTIONS : INSIDE_FUNCTIONS;
    bool is_local = number == SpvDebugScope || number == SpvDebugNoScope ||
                    number == SpvDebugDeclare || number == SpvDebugValue ||
                    number == SpvDebugLine || number == SpvDebugNoLine ||
                    number == SpvDebugFunctionDefinition;
    if (!is_local) {
        REQUIRE(v->functions.count == 0, "this debug information must come before the functions");
        return OUTSIDE_FUNCTIONS;
    }
    return INSIDE_FUNCTIONS | BETWEEN_BLOCKS | (is_non_semantic ? 0 : AMONG_VARIABLES);
}

static void open_block(Validator *v, Reader *reader) {
    REQUIRE(!v->block, "the block before this one has no terminator");
    reader->takes_variables = v->function->block_count++ == 0;
    reader->takes_phis = !reader->takes_variables;
    reader->has_definition = true;
    v->block = v->blocks.count;
    vec_push(v->arena, &v->blocks, (Block){.label = v->at, .function = v->functions.count - 1});
}

static void read_in_block(Validator *v, Reader *reader) {
    const Instruction *at = v->at;
    Block *block = &vec_last(&v->blocks);
    if (at->opcode == SpvOpPhi) {
        REQUIRE(reader->takes_phis, "OpPhi must be at the start of a block other than the first");
    } else if (is_variable(at->opcode)) {
        REQUIRE(reader->takes_variables, "variables must be at the start of the first block");
    } else {
        reader->takes_phis = reader->takes_variables = false;
    }
    if (at->opcode == SpvOpLoopMerge || at->opcode == SpvOpSelectionMerge) {
        bool is_last = index_of(v, at) + 1 == v->module->instruction_count;
        uint32_t other = at->opcode == SpvOpLoopMerge ? SpvOpBranch : SpvOpSwitch;
        REQUIRE(!is_last && (at[1].opcode == SpvOpBranchConditional || at[1].opcode == other),
                "the next instruction must be OpBranchConditional or %s",
                spirv_value_name(SpvKindOpcode, other));
        block->merge = at;
    } else if (is_terminator(at->opcode)) {
        block->terminator = at;
        v->block = 0;
    }
}

static void read_in_function(Validator *v, Reader *reader) {
    uint32_t opcode = v->at->opcode;
    if (opcode == SpvOpLabel)
        open_block(v, reader);
    node_at(v, v->at)->block = v->block;
    if (opcode == SpvOpLabel || opcode == SpvOpLine || opcode == SpvOpNoLine)
        return;
    if (is_extended(opcode)) {
        uint32_t allowed = where_extended_may_be(v);
        if (allowed & (v->block ? AMONG_VARIABLES : BETWEEN_BLOCKS))
            return;
    }
    if (opcode == SpvOpFunctionParameter) {
        REQUIRE(v->function->block_count == 0, "parameters must come before the first block");
        node_at(v, v->at)->owner = v->functions.count;
    } else if (opcode == SpvOpFunctionEnd) {
        REQUIRE(!v->block, "the last block has no terminator");
        REQUIRE(v->function->block_count || !reader->has_definition,
                "functions without bodies must come before those with one");
        v->function = NULL;
    } else {
        REQUIRE(opcode != SpvOpFunction, "the function before this one has no OpFunctionEnd");
        REQUIRE(v->block, "this instruction must be in a block");
        read_in_block(v, reader);
    }
}

// The section of an instruction that could be in a function, but is not.
static Section read_outside_function(Validator *v, const Reader *reader) {
    uint32_t opcode = v->at->opcode;
    Section here = reader->section > DECLARATIONS ? reader->section : DECLARATIONS;
    if (opcode == SpvOpFunction) {
        node_at(v, v->at)->block = v->functions.count;
        vec_push(v->arena, &v->functions,
                 (Function){.instruction = v->at, .first_block = v->blocks.count});
        v->function = &vec_last(&v->functions);
        return FUNCTIONS;
    }
    if (declares_aliasing(opcode))
        return reader->section > ANNOTATIONS ? reader->section : ANNOTATIONS;
    if (opcode == SpvOpLine || opcode == SpvOpNoLine ||
        (is_extended(opcode) && where_extended_may_be(v) & OUTSIDE_FUNCTIONS) ||
        (reader->in_graph && (is_extended(opcode) || opcode == SpvOpCompositeExtract)))
        return here;
    REQUIRE(is_variable(opcode) || opcode == SpvOpUndef || opcode == SpvOpPoisonKHR,
            "this instruction must be in a function");
    return DECLARATIONS;
}

static void read_declaration(Validator *v, Reader *reader, Section section) {
    REQUIRE(!v->function, "this instruction cannot be in a function");
    REQUIRE(section >= reader->section, "this instruction belongs earlier in the module");
    if (section == MEMORY_MODEL) {
        REQUIRE(!reader->has_memory_model, "a module has only one OpMemoryModel");
        reader->has_memory_model = true;
    } else if (section == HANDLE_WIDTH) {
        REQUIRE(!reader->has_handle_width, "a module has only one sampler addressing mode");
        REQUIRE(v->words[SPIRV_STATEMENT_OPERANDS] == 32 ||
                    v->words[SPIRV_STATEMENT_OPERANDS] == 64,
                "the width must be 32 or 64");
        reader->has_handle_width = true;
    } else if (section == GRAPHS && v->at->opcode != SpvOpGraphEntryPointARM) {
        REQUIRE(reader->in_graph != (v->at->opcode == SpvOpGraphARM),
                "graphs cannot nest, and their instructions must be inside one");
        reader->in_graph = v->at->opcode != SpvOpGraphEndARM;
    } else if (v->at->opcode == SpvOpTypeForwardPointer) {
        read_forward_pointer(v);
    } else if (v->at->result && is_type_declaration(v->entry)) {
        create_type(v, v->at);
    }
}

static void read_instruction(Validator *v, Reader *reader) {
    const Instruction *at = v->at;
    v->entry = spirv_opcode(at->opcode);
    REQUIRE(at->result < v->module->bound, "the id %u is not below the bound, %u", at->result,
            v->module->bound);
    if (at->type)
        node_at(v, at)->type = type_named(v, at->type);
    Section section = section_of(v->entry);
    if (section != FUNCTIONS) {
        read_declaration(v, reader, section);
    } else if (v->function) {
        read_in_function(v, reader);
    } else {
        section = read_outside_function(v, reader);
        REQUIRE(section >= reader->section, "this instruction belongs before the functions");
    }
    REQUIRE(section <= MEMORY_MODEL || reader->has_memory_model,
            "OpMemoryModel must come before this instruction");
    reader->section = section;
}

void spirv_read_structure(Validator *v) {
    const SpirvModule *module = v->module;
    const Instruction *end = module->instructions + module->instruction_count;
    Type *none = &v->no_type;
    *none = (Type){.element = none,
                   .scalar = none,
                   .base = none,
                   .decorations = &undecorated,
                   .storage = NOTHING};
    v->nodes = arena_alloc_raw(v->arena, module->instruction_count * sizeof(Node));
    // Arrays that grew would leave their smaller copies behind, in memory that has been touched.
    uint32_t label_count = 0;
    uint32_t decoration_count = 0;
    for (uint32_t i = 0; i < module->instruction_count; i++) {
        uint32_t opcode = module->instructions[i].opcode;
        v->nodes[i] = (Node){.type = none, .decorations = &undecorated};
        label_count += opcode == SpvOpLabel;
        decoration_count += opcode == SpvOpDecorate || opcode == SpvOpMemberDecorate;
    }
    vec_reserve(v->arena, &v->blocks, label_count + 1);
    vec_reserve(v->arena, &v->decorations, decoration_count);
    vec_push(v->arena, &v->blocks, (Block){0});

    Reader reader = {0};
    for (const Instruction *at = module->instructions; at < end; at++) {
        point_at(v, at);
        read_instruction(v, &reader);
    }
    v->at = NULL;
    REQUIRE(reader.has_memory_model, "the module has no OpMemoryModel");
    REQUIRE(reader.has_handle_width || !HAS(BindlessTextureNV),
            "BindlessTextureNV needs an OpSamplerImageAddressingModeNV");
    REQUIRE(!v->function, "the last function has no OpFunctionEnd");
    REQUIRE(!reader.in_graph, "the last graph has no OpGraphEndARM");

    // These name what comes after them.
    for (const Instruction *at = module->instructions; at < end; at++) {
        Section section = section_of(spirv_opcode(at->opcode));
        point_at(v, at);
        if (section == DECLARATIONS || at->opcode == SpvOpFunction)
            break;
        if (section == ANNOTATIONS)
            spirv_read_decoration(v);
        else if (section == MEMORY_MODEL || section == HANDLE_WIDTH || section == ENTRY_POINTS ||
                 section == EXECUTION_MODES)
            spirv_read_mode_setting(v);
    }
}

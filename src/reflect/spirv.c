// Fills in the model from a SPIR-V module. The module need not be valid: parsing guarantees each
// instruction's operands, and every id is looked up with care.
#include "reflect/model.h"
#include "spirv/core/annotations.h"
#include "spirv/core/runs.h"

// What a pointer into a resource points to.
typedef struct Reach {
    UmberResource *resource;
    TypeNode *node;        // null for a resource that is no buffer
    uint32_t array_levels; // of descriptors, still to be indexed
} Reach;

typedef struct Reader {
    Model model;
    Arena *arena;
    SpirvModule module;
    SpirvAnnotations annotations;
    Map reach_slots; // from a pointer to an Ordinal in `reaches`
    VEC(Reach) reaches;
} Reader;

// What a struct says of the matrices in one member.
typedef struct MatrixLayout {
    uint32_t stride;
    bool is_row_major;
} MatrixLayout;

static const MatrixLayout no_layout;

static bool has(const Reader *reader, SpirvId id, uint32_t member, SpvDecoration decoration) {
    return spirv_decoration(&reader->annotations, id, member, decoration) != NULL;
}

static uint32_t number_or(const Reader *reader, SpirvId id, uint32_t member,
                          SpvDecoration decoration, uint32_t otherwise) {
    const uint32_t *number = spirv_decoration(&reader->annotations, id, member, decoration);
    return number ? *number : otherwise;
}

static uint32_t number_of(const Reader *reader, SpirvId id, SpvDecoration decoration) {
    return number_or(reader, id, SPIRV_NO_MEMBER, decoration, UMBER_NONE);
}

static const char *name_of(Reader *reader, SpirvId id, uint32_t member) {
    return reflect_copy_name(&reader->model,
                             str_of(spirv_given_name(&reader->annotations, id, member)));
}

static const uint32_t *definition(const Reader *reader, SpirvId id) {
    const SpirvInstruction *instruction = spirv_definition(&reader->module, id);
    if (!instruction)
        job_fatal(reader->model.job, 0, "the module uses the id %u, but never defines it", id);
    return spirv_words(&reader->module, instruction);
}

// A specialisation constant gives its default; what is not a plain constant gives UMBER_NONE.
static uint32_t constant_value(const Reader *reader, SpirvId id) {
    const uint32_t *words = definition(reader, id);
    bool is_plain =
        spirv_opcode_in(words) == SpvOpConstant || spirv_opcode_in(words) == SpvOpSpecConstant;
    return is_plain ? words[SPIRV_CONSTANT_VALUE] : UMBER_NONE;
}

static bool is_array(const uint32_t *type) {
    return spirv_opcode_in(type) == SpvOpTypeArray ||
           spirv_opcode_in(type) == SpvOpTypeRuntimeArray;
}

static uint32_t array_count(const Reader *reader, const uint32_t *array) {
    return spirv_opcode_in(array) == SpvOpTypeArray
               ? constant_value(reader, array[SPIRV_ELEMENT_COUNT])
               : 0;
}

static TypeNode *read_type(Reader *reader, SpirvId id, MatrixLayout layout);

static TypeNode *read_struct(Reader *reader, SpirvId id, const uint32_t *words) {
    TypeNode *node =
        reflect_struct(&reader->model, spirv_given_name(&reader->annotations, id, SPIRV_NO_MEMBER),
                       spirv_length_in(words) - SPIRV_STRUCT_MEMBERS);
    for (uint32_t i = 0; i < node->member_count; i++) {
        // A SPIR-V column is an HLSL row.
        MatrixLayout layout = {number_or(reader, id, i, SpvDecorationMatrixStride, 0),
                               has(reader, id, i, SpvDecorationColMajor)};
        TypeNode *type = read_type(reader, words[SPIRV_STRUCT_MEMBERS + i], layout);
        reflect_set_member(node, i, name_of(reader, id, i),
                           number_or(reader, id, i, SpvDecorationOffset, UMBER_NONE), type);
    }
    return node;
}

static TypeNode *dispatch_type(Reader *reader, SpirvId id, MatrixLayout layout) {
    Model *model = &reader->model;
    const uint32_t *words = definition(reader, id);
    switch (spirv_opcode_in(words)) {
    case SpvOpTypeBool:
        return reflect_lanes(model, UMBER_SCALAR_BOOL, 32, 1);
    case SpvOpTypeInt:
        return reflect_lanes(model,
                             words[SPIRV_INT_SIGNEDNESS] ? UMBER_SCALAR_INT : UMBER_SCALAR_UINT,
                             words[SPIRV_NUMBER_WIDTH], 1);
    case SpvOpTypeFloat:
        if (spirv_length_in(words) > SPIRV_FLOAT_ENCODING ||
            (words[SPIRV_NUMBER_WIDTH] != 16 && words[SPIRV_NUMBER_WIDTH] != 32 &&
             words[SPIRV_NUMBER_WIDTH] != 64))
            return reflect_new_type(model, UMBER_TYPE_OTHER);
        return reflect_lanes(model, UMBER_SCALAR_FLOAT, words[SPIRV_NUMBER_WIDTH], 1);
    case SpvOpTypeVector: {
        const UmberType *lane = &read_type(reader, words[SPIRV_ELEMENT_TYPE], layout)->type;
        return reflect_lanes(model, lane->scalar, lane->bits, words[SPIRV_ELEMENT_COUNT]);
    }
    case SpvOpTypeMatrix:
        return reflect_matrix(model, read_type(reader, words[SPIRV_ELEMENT_TYPE], layout),
                              words[SPIRV_ELEMENT_COUNT], layout.stride, layout.is_row_major);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return reflect_array(model, read_type(reader, words[SPIRV_ELEMENT_TYPE], layout),
                             array_count(reader, words),
                             number_or(reader, id, SPIRV_NO_MEMBER, SpvDecorationArrayStride, 0));
    case SpvOpTypeStruct:
        return read_struct(reader, id, words);
    case SpvOpTypePointer:
        return reflect_new_type(model, UMBER_TYPE_POINTER);
    default:
        return reflect_new_type(model, UMBER_TYPE_OTHER);
    }
}

static TypeNode *read_type(Reader *reader, SpirvId id, MatrixLayout layout) {
    job_descend(reader->model.job, 0);
    TypeNode *node = dispatch_type(reader, id, layout);
    job_ascend(reader->model.job);
    return node;
}

static SpirvId pointee_of(const Reader *reader, const uint32_t *variable) {
    const uint32_t *pointer = definition(reader, variable[SPIRV_RESULT_TYPE]);
    if (spirv_opcode_in(pointer) != SpvOpTypePointer)
        job_fatal(reader->model.job, 0, "the type of the variable %u is no pointer",
                  variable[SPIRV_RESULT]);
    return pointer[SPIRV_POINTER_POINTEE];
}

static void describe_image(Reader *reader, UmberResource *resource, const uint32_t *image) {
    enum { FOR_STORAGE = 2 };
    uint32_t dimension = image[SPIRV_IMAGE_DIM];
    if (dimension == SpvDimBuffer)
        resource->kind = UMBER_RESOURCE_TEXEL_BUFFER;
    else if (dimension == SpvDimSubpassData)
        resource->kind = UMBER_RESOURCE_INPUT_ATTACHMENT;
    if (dimension != SpvDimBuffer)
        resource->dimension = may_have_levels(dimension)
                                  ? (UmberDimension)(UMBER_DIMENSION_1D + dimension)
                                  : UMBER_DIMENSION_2D;
    resource->is_arrayed = image[SPIRV_IMAGE_ARRAYED];
    resource->is_multisampled = image[SPIRV_IMAGE_MULTISAMPLED];
    resource->is_writable =
        image[SPIRV_IMAGE_SAMPLED] == FOR_STORAGE && dimension != SpvDimSubpassData;
    resource->type = &read_type(reader, image[SPIRV_ELEMENT_TYPE], no_layout)->type;
}

static void describe_handle(Reader *reader, UmberResource *resource, const uint32_t *type) {
    resource->kind = UMBER_RESOURCE_TEXTURE;
    if (spirv_opcode_in(type) == SpvOpTypeSampledImage) {
        resource->kind = UMBER_RESOURCE_COMBINED_TEXTURE;
        type = definition(reader, type[SPIRV_ELEMENT_TYPE]);
    }
    if (spirv_opcode_in(type) == SpvOpTypeImage)
        describe_image(reader, resource, type);
    else if (spirv_opcode_in(type) == SpvOpTypeSampler)
        resource->kind = UMBER_RESOURCE_SAMPLER;
    else if (spirv_opcode_in(type) == SpvOpTypeAccelerationStructureKHR)
        resource->kind = UMBER_RESOURCE_ACCELERATION_STRUCTURE;
    else
        job_fatal(reader->model.job, 0,
                  "reflecting the type of the resource '%s' is not implemented", resource->name);
}

static void set_reach(Reader *reader, SpirvId pointer, Reach reach) {
    vec_push(reader->arena, &reader->reaches, reach);
    map_put(reader->arena, &reader->reach_slots, pointer, reader->reaches.count);
}

static void add_resource(Reader *reader, const uint32_t *variable, UmberResourceKind kind) {
    UmberResource *resource = reflect_add_resource(
        &reader->model, name_of(reader, variable[SPIRV_RESULT], SPIRV_NO_MEMBER), kind);
    resource->set = number_of(reader, variable[SPIRV_RESULT], SpvDecorationDescriptorSet);
    resource->binding = number_of(reader, variable[SPIRV_RESULT], SpvDecorationBinding);
    resource->attachment_index =
        number_of(reader, variable[SPIRV_RESULT], SpvDecorationInputAttachmentIndex);
    Reach reach = {.resource = resource};
    SpirvId id = pointee_of(reader, variable);
    const uint32_t *type = definition(reader, id);
    for (; is_array(type) && reach.array_levels < JOB_MAX_DEPTH; type = definition(reader, id)) {
        resource->count *= array_count(reader, type);
        reach.array_levels++;
        id = type[SPIRV_ELEMENT_TYPE];
    }
    if (variable[SPIRV_VARIABLE_STORAGE] == SpvStorageClassUniformConstant) {
        describe_handle(reader, resource, type);
    } else {
        reach.node = read_type(reader, id, no_layout);
        // HLSL's structured and raw buffers are arrays, in a struct that only SPIR-V needs.
        const UmberMember *only = reach.node->member_count == 1 ? reach.node->members : NULL;
        bool is_wrapper = only && only->name[0] == '\0' && only->offset == 0 &&
                          only->type->kind == UMBER_TYPE_ARRAY && only->type->count == 0;
        resource->type = is_wrapper ? only->type : &reach.node->type;
        if (has(reader, id, SPIRV_NO_MEMBER, SpvDecorationBufferBlock))
            resource->kind = UMBER_RESOURCE_STORAGE_BUFFER;
        bool may_write =
            resource->kind == UMBER_RESOURCE_STORAGE_BUFFER &&
            !has(reader, variable[SPIRV_RESULT], SPIRV_NO_MEMBER, SpvDecorationNonWritable);
        for (uint32_t i = 0; may_write && i < reach.node->member_count; i++)
            resource->is_writable |= !has(reader, id, i, SpvDecorationNonWritable);
    }
    set_reach(reader, variable[SPIRV_RESULT], reach);
}

static void add_variable(Reader *reader, const uint32_t *variable) {
    static const struct {
        uint16_t storage, kind;
    } kinds[] = {
        {SpvStorageClassUniformConstant, UMBER_RESOURCE_TEXTURE},
        {SpvStorageClassUniform, UMBER_RESOURCE_CONSTANT_BUFFER},
        {SpvStorageClassStorageBuffer, UMBER_RESOURCE_STORAGE_BUFFER},
        {SpvStorageClassPushConstant, UMBER_RESOURCE_PUSH_CONSTANTS},
        {SpvStorageClassShaderRecordBufferKHR, UMBER_RESOURCE_SHADER_RECORD},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (variable[SPIRV_VARIABLE_STORAGE] == kinds[i].storage)
            add_resource(reader, variable, (UmberResourceKind)kinds[i].kind);
}

static void add_constant(Reader *reader, const uint32_t *words) {
    uint32_t id = number_of(reader, words[SPIRV_RESULT], SpvDecorationSpecId);
    if (id == UMBER_NONE)
        return;
    const UmberType *type = &read_type(reader, words[SPIRV_RESULT_TYPE], no_layout)->type;
    uint64_t bits = spirv_opcode_in(words) == SpvOpSpecConstantTrue;
    if (spirv_opcode_in(words) == SpvOpSpecConstant)
        bits = spirv_length_in(words) > SPIRV_CONSTANT_HIGH_BITS
                   ? (uint64_t)words[SPIRV_CONSTANT_HIGH_BITS] << 32 | words[SPIRV_CONSTANT_VALUE]
                   : words[SPIRV_CONSTANT_VALUE];
    if (type->bits < 32) // a narrow integer's word is sign-extended
        bits &= (1U << type->bits) - 1;
    UmberSpecialisationConstant constant = {name_of(reader, words[SPIRV_RESULT], SPIRV_NO_MEMBER),
                                            id, type, bits};
    vec_push(reader->arena, &reader->model.constants, COPY_ARRAY(reader->arena, &constant, 1));
}

static void follow_access(Reader *reader, const uint32_t *words, Reach reach) {
    for (uint32_t i = SPIRV_CHAIN_INDICES; i < spirv_length_in(words) && reach.node; i++) {
        if (reach.array_levels > 0)
            reach.array_levels--;
        else
            reach.node = reflect_use_part(reach.node, constant_value(reader, words[i]));
    }
    set_reach(reader, words[SPIRV_RESULT], reach);
}

// Any use of a pointer but to narrow it counts as a use of all that it points to.
static void note_uses(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(&reader->module, instruction);
    bool is_access =
        instruction->opcode == SpvOpAccessChain || instruction->opcode == SpvOpInBoundsAccessChain;
    for (uint32_t i = 1; i < instruction->word_count; i++) {
        bool is_id = reader->module.kinds[instruction->offset + i] == SpvKindIdRef;
        Ordinal slot = is_id ? map_get(&reader->reach_slots, words[i]) : 0;
        if (slot == 0)
            continue;
        Reach reach = vec_nth(&reader->reaches, slot);
        reach.resource->is_used = true;
        if (is_access && i == SPIRV_CHAIN_BASE)
            follow_access(reader, words, reach);
        else if (reach.node)
            reflect_use_whole(reach.node);
    }
}

// Without a decoration to give it, the semantic is in the name: "in.var.TEXCOORD1".
static void read_semantic(Reader *reader, UmberVarying *varying, SpirvId id) {
    const uint32_t *given =
        spirv_decoration(&reader->annotations, id, SPIRV_NO_MEMBER, SpvDecorationUserSemantic);
    Str text = given ? spirv_string(given) : str_of(varying->name);
    if (!given && !str_take_prefix(&text, "in.var.") && !str_take_prefix(&text, "out.var."))
        text.length = 0;
    varying->semantic_index = str_take_final_number(&text);
    varying->semantic = reflect_copy_name(&reader->model, text);
}

static const UmberVarying *read_varying(Reader *reader, const uint32_t *variable) {
    SpirvId id = variable[SPIRV_RESULT];
    TypeNode *type = read_type(reader, pointee_of(reader, variable), no_layout);
    reflect_use_whole(type);
    uint32_t built_in = number_of(reader, id, SpvDecorationBuiltIn);
    UmberVarying *varying = NEW(reader->arena, UmberVarying);
    *varying = (UmberVarying){
        .name = name_of(reader, id, SPIRV_NO_MEMBER),
        .builtin = built_in == UMBER_NONE ? "" : spirv_value_name(SpvKindBuiltIn, built_in),
        .location = number_of(reader, id, SpvDecorationLocation),
        .component = number_of(reader, id, SpvDecorationComponent),
        .type = &type->type};
    read_semantic(reader, varying, id);
    return varying;
}

static Stage stage_of(uint32_t model) {
    static const struct {
        uint16_t model, stage;
    } stages[] = {
        {SpvExecutionModelFragment, STAGE_PIXEL},
        {SpvExecutionModelVertex, STAGE_VERTEX},
        {SpvExecutionModelGeometry, STAGE_GEOMETRY},
        {SpvExecutionModelTessellationControl, STAGE_HULL},
        {SpvExecutionModelTessellationEvaluation, STAGE_DOMAIN},
        {SpvExecutionModelGLCompute, STAGE_COMPUTE},
        {SpvExecutionModelRayGenerationKHR, STAGE_RAY_GENERATION},
        {SpvExecutionModelIntersectionKHR, STAGE_INTERSECTION},
        {SpvExecutionModelAnyHitKHR, STAGE_ANY_HIT},
        {SpvExecutionModelClosestHitKHR, STAGE_CLOSEST_HIT},
        {SpvExecutionModelMissKHR, STAGE_MISS},
        {SpvExecutionModelCallableKHR, STAGE_CALLABLE},
        {SpvExecutionModelMeshEXT, STAGE_MESH},
        {SpvExecutionModelMeshNV, STAGE_MESH},
        {SpvExecutionModelTaskEXT, STAGE_AMPLIFICATION},
        {SpvExecutionModelTaskNV, STAGE_AMPLIFICATION},
    };
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (stages[i].model == model)
            return (Stage)stages[i].stage;
    return STAGE_COUNT;
}

static void read_thread_count(const Reader *reader, UmberEntryPoint *entry, SpirvId function) {
    const SpirvAnnotations *annotations = &reader->annotations;
    const uint32_t *mode = spirv_execution_mode(annotations, function, SpvExecutionModeLocalSize);
    for (uint32_t i = 0; mode && i < 3; i++)
        entry->thread_count[i] =
            *mode == SpvExecutionModeLocalSize ? mode[1 + i] : constant_value(reader, mode[1 + i]);
    const uint32_t *size =
        annotations->workgroup_size ? definition(reader, annotations->workgroup_size) : NULL;
    bool is_overridden = size && spirv_length_in(size) == SPIRV_CONSTITUENTS + 3 &&
                         (spirv_opcode_in(size) == SpvOpConstantComposite ||
                          spirv_opcode_in(size) == SpvOpSpecConstantComposite);
    for (uint32_t i = 0; is_overridden && i < 3; i++)
        entry->thread_count[i] = constant_value(reader, size[SPIRV_CONSTITUENTS + i]);
}

static void add_entry_point(Reader *reader, const uint32_t *words) {
    const char *name = reflect_copy_name(&reader->model, spirv_string(words + SPIRV_ENTRY_NAME));
    UmberEntryPoint *entry =
        reflect_add_entry_point(&reader->model, name, stage_of(words[SPIRV_ENTRY_MODEL]));
    read_thread_count(reader, entry, words[SPIRV_ENTRY_FUNCTION]);
    Varyings inputs = {0}, outputs = {0};
    for (size_t i = SPIRV_ENTRY_NAME + spirv_string_words(words + SPIRV_ENTRY_NAME);
         i < spirv_length_in(words); i++) {
        const uint32_t *variable = definition(reader, words[i]);
        if (spirv_opcode_in(variable) != SpvOpVariable ||
            (variable[SPIRV_VARIABLE_STORAGE] != SpvStorageClassInput &&
             variable[SPIRV_VARIABLE_STORAGE] != SpvStorageClassOutput))
            continue;
        Varyings *list =
            variable[SPIRV_VARIABLE_STORAGE] == SpvStorageClassInput ? &inputs : &outputs;
        const UmberVarying *varying = read_varying(reader, variable);
        vec_push(reader->arena, list, varying);
    }
    entry->inputs = reflect_finish_varyings(&reader->model, &inputs);
    entry->outputs = reflect_finish_varyings(&reader->model, &outputs);
}

UmberReflection *reflect_spirv(Job *job, Str binary) {
    Reader reader = {.model = {.job = job}, .arena = &job->arena};
    const SpirvModule *module = &reader.module;
    if (!spirv_parse(job, binary.data, binary.length, SPIRV_PARSE_STRICT, &reader.module))
        longjmp(job->escape, ESCAPE_FATAL_ERROR);
    reader.annotations = spirv_index_annotations(reader.arena, module);
    bool is_in_code = false;
    for (uint32_t i = 0; i < module->instruction_count; i++) {
        const uint32_t *words = spirv_words(module, &module->instructions[i]);
        uint32_t opcode = spirv_opcode_in(words);
        is_in_code |= opcode == SpvOpFunction;
        if (is_in_code)
            note_uses(&reader, &module->instructions[i]);
        else if (opcode == SpvOpEntryPoint)
            add_entry_point(&reader, words);
        else if (opcode == SpvOpVariable)
            add_variable(&reader, words);
        else if (is_scalar_spec_constant(opcode))
            add_constant(&reader, words);
        else if (opcode == SpvOpUntypedVariableKHR)
            job_fatal(job, 0, "reflecting untyped variables is not implemented");
    }
    return reflect_finish(&reader.model, "spirv");
}

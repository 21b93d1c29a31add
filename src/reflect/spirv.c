// Fills in the model from a SPIR-V module. The module need not be valid: parsing guarantees each
// instruction's operands, and every id is looked up with care.
#include "reflect/model.h"
#include "spirv/core/module.h"

// Stands for the id itself, where a member's index could be.
enum { WHOLE = SPIRV_MAX_INSTRUCTION_WORDS };

// What names and decorations say of one id or member.
typedef struct Notes {
    const char *name, *semantic;
    uint32_t set, binding, location, component, builtin, attachment_index, specialisation_id;
    uint32_t offset, stride;
    bool is_row_major, is_read_only, is_buffer_block;
    uint32_t thread_count[3]; // of an entry point's function
} Notes;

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
    Map note_slots, reach_slots; // to a position plus one
    VEC(Notes *) notes;
    VEC(Reach) reaches;
    SpirvId workgroup_size; // the constant that overrides every entry point's
} Reader;

static const Notes no_notes = {.name = "",
                               .set = UMBER_NONE,
                               .binding = UMBER_NONE,
                               .location = UMBER_NONE,
                               .component = UMBER_NONE,
                               .builtin = UMBER_NONE,
                               .attachment_index = UMBER_NONE,
                               .specialisation_id = UMBER_NONE,
                               .offset = UMBER_NONE};

static const Notes *notes_of(const Reader *reader, SpirvId id, uint32_t member) {
    uint32_t slot = map_get(&reader->note_slots, (uint64_t)id << 32 | member);
    return slot ? reader->notes.items[slot - 1] : &no_notes;
}

static Notes *edit_notes(Reader *reader, SpirvId id, uint32_t member) {
    uint64_t key = (uint64_t)id << 32 | member;
    if (!map_get(&reader->note_slots, key)) {
        vec_push(reader->arena, &reader->notes, COPY_ARRAY(reader->arena, &no_notes, 1));
        map_put(reader->arena, &reader->note_slots, key, reader->notes.count);
    }
    return reader->notes.items[map_get(&reader->note_slots, key) - 1];
}

// A copy, since the model may outlive the binary.
static const char *copy_string(Reader *reader, const uint32_t *first_word) {
    return str_copy(reader->arena, spirv_string(first_word));
}

static const uint32_t *definition(const Reader *reader, SpirvId id) {
    const SpirvInstruction *instruction = spirv_definition(&reader->module, id);
    if (!instruction)
        job_fatal(reader->model.job, 0, "the module uses the id %u, but never defines it", id);
    return spirv_words(&reader->module, instruction);
}

static uint32_t opcode_of(const uint32_t *words) {
    return words[0] & SPIRV_MAX_INSTRUCTION_WORDS;
}

static uint32_t length_of(const uint32_t *words) {
    return words[0] >> 16;
}

// A specialisation constant gives its default; what is not a plain constant gives UMBER_NONE.
static uint32_t constant_value(const Reader *reader, SpirvId id) {
    const uint32_t *words = definition(reader, id);
    bool is_plain = opcode_of(words) == SpvOpConstant || opcode_of(words) == SpvOpSpecConstant;
    return is_plain ? words[3] : UMBER_NONE;
}

// `words` start at the decoration.
static void note_decoration(Reader *reader, SpirvId id, uint32_t member, const uint32_t *words) {
    static const struct {
        uint16_t decoration, field;
    } numbers[] = {
        {SpvDecorationDescriptorSet, offsetof(Notes, set)},
        {SpvDecorationBinding, offsetof(Notes, binding)},
        {SpvDecorationLocation, offsetof(Notes, location)},
        {SpvDecorationComponent, offsetof(Notes, component)},
        {SpvDecorationBuiltIn, offsetof(Notes, builtin)},
        {SpvDecorationInputAttachmentIndex, offsetof(Notes, attachment_index)},
        {SpvDecorationSpecId, offsetof(Notes, specialisation_id)},
        {SpvDecorationOffset, offsetof(Notes, offset)},
        {SpvDecorationArrayStride, offsetof(Notes, stride)},
        {SpvDecorationMatrixStride, offsetof(Notes, stride)},
    };
    Notes *notes = edit_notes(reader, id, member);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (words[0] == numbers[i].decoration)
            memcpy((char *)notes + numbers[i].field, &words[1], sizeof *words);
    notes->is_row_major |= words[0] == SpvDecorationColMajor; // a SPIR-V column is an HLSL row
    notes->is_read_only |= words[0] == SpvDecorationNonWritable;
    notes->is_buffer_block |= words[0] == SpvDecorationBufferBlock;
    if (words[0] == SpvDecorationUserSemantic)
        notes->semantic = copy_string(reader, words + 1);
    if (words[0] == SpvDecorationBuiltIn && words[1] == SpvBuiltInWorkgroupSize)
        reader->workgroup_size = id;
}

static void take_notes(Reader *reader, const uint32_t *words) {
    switch (opcode_of(words)) {
    case SpvOpName:
        edit_notes(reader, words[1], WHOLE)->name = copy_string(reader, words + 2);
        break;
    case SpvOpMemberName:
        edit_notes(reader, words[1], words[2])->name = copy_string(reader, words + 3);
        break;
    case SpvOpDecorate:
    case SpvOpDecorateString:
        note_decoration(reader, words[1], WHOLE, words + 2);
        break;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        note_decoration(reader, words[1], words[2], words + 3);
        break;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        job_fatal(reader->model.job, 0, "reflecting decoration groups is not implemented");
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t *count = &edit_notes(reader, words[1], WHOLE)->thread_count[i];
            if (words[2] == SpvExecutionModeLocalSize)
                *count = words[3 + i];
            else if (words[2] == SpvExecutionModeLocalSizeId)
                *count = constant_value(reader, words[3 + i]);
        }
        break;
    default:
        break;
    }
}

static bool is_array(const uint32_t *type) {
    return opcode_of(type) == SpvOpTypeArray || opcode_of(type) == SpvOpTypeRuntimeArray;
}

static uint32_t array_count(const Reader *reader, const uint32_t *array) {
    return opcode_of(array) == SpvOpTypeArray ? constant_value(reader, array[3]) : 0;
}

static TypeNode *read_type(Reader *reader, SpirvId id, const Notes *member);

static TypeNode *read_struct(Reader *reader, SpirvId id, const uint32_t *words) {
    TypeNode *node =
        reflect_struct(&reader->model, notes_of(reader, id, WHOLE)->name, length_of(words) - 2);
    for (uint32_t i = 0; i < node->member_count; i++) {
        const Notes *member = notes_of(reader, id, i);
        reflect_set_member(node, i, member->name, member->offset,
                           read_type(reader, words[2 + i], member));
    }
    return node;
}

static TypeNode *dispatch_type(Reader *reader, SpirvId id, const Notes *member) {
    Model *model = &reader->model;
    const uint32_t *words = definition(reader, id);
    switch (opcode_of(words)) {
    case SpvOpTypeBool:
        return reflect_lanes(model, UMBER_SCALAR_BOOL, 32, 1);
    case SpvOpTypeInt:
        return reflect_lanes(model, words[3] ? UMBER_SCALAR_INT : UMBER_SCALAR_UINT, words[2], 1);
    case SpvOpTypeFloat:
        if (length_of(words) > 3 || (words[2] != 16 && words[2] != 32 && words[2] != 64))
            return reflect_new_type(model, UMBER_TYPE_OTHER);
        return reflect_lanes(model, UMBER_SCALAR_FLOAT, words[2], 1);
    case SpvOpTypeVector: {
        const UmberType *lane = &read_type(reader, words[2], member)->type;
        return reflect_lanes(model, lane->scalar, lane->bits, words[3]);
    }
    case SpvOpTypeMatrix:
        return reflect_matrix(model, read_type(reader, words[2], member), words[3], member->stride,
                              member->is_row_major);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return reflect_array(model, read_type(reader, words[2], member), array_count(reader, words),
                             notes_of(reader, id, WHOLE)->stride);
    case SpvOpTypeStruct:
        return read_struct(reader, id, words);
    case SpvOpTypePointer:
        return reflect_new_type(model, UMBER_TYPE_POINTER);
    default:
        return reflect_new_type(model, UMBER_TYPE_OTHER);
    }
}

// `member` is the struct member that the type is in, which says how a matrix is laid out.
static TypeNode *read_type(Reader *reader, SpirvId id, const Notes *member) {
    job_descend(reader->model.job, 0);
    TypeNode *node = dispatch_type(reader, id, member);
    job_ascend(reader->model.job);
    return node;
}

static SpirvId pointee_of(const Reader *reader, const uint32_t *variable) {
    const uint32_t *pointer = definition(reader, variable[1]);
    if (opcode_of(pointer) != SpvOpTypePointer)
        job_fatal(reader->model.job, 0, "the type of the variable %u is no pointer", variable[2]);
    return pointer[3];
}

static void describe_image(Reader *reader, UmberResource *resource, const uint32_t *image) {
    enum { COMPONENT = 2, DIMENSION, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FOR_STORAGE = 2 };
    uint32_t dimension = image[DIMENSION];
    if (dimension == SpvDimBuffer)
        resource->kind = UMBER_RESOURCE_TEXEL_BUFFER;
    else if (dimension == SpvDimSubpassData)
        resource->kind = UMBER_RESOURCE_INPUT_ATTACHMENT;
    if (dimension != SpvDimBuffer)
        resource->dimension = dimension <= SpvDimCube
                                  ? (UmberDimension)(UMBER_DIMENSION_1D + dimension)
                                  : UMBER_DIMENSION_2D;
    resource->is_arrayed = image[ARRAYED];
    resource->is_multisampled = image[MULTISAMPLED];
    resource->is_writable = image[SAMPLED] == FOR_STORAGE && dimension != SpvDimSubpassData;
    resource->type = &read_type(reader, image[COMPONENT], &no_notes)->type;
}

static void describe_handle(Reader *reader, UmberResource *resource, const uint32_t *type) {
    resource->kind = UMBER_RESOURCE_TEXTURE;
    if (opcode_of(type) == SpvOpTypeSampledImage) {
        resource->kind = UMBER_RESOURCE_COMBINED_TEXTURE;
        type = definition(reader, type[2]);
    }
    if (opcode_of(type) == SpvOpTypeImage)
        describe_image(reader, resource, type);
    else if (opcode_of(type) == SpvOpTypeSampler)
        resource->kind = UMBER_RESOURCE_SAMPLER;
    else if (opcode_of(type) == SpvOpTypeAccelerationStructureKHR)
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
    const Notes *notes = notes_of(reader, variable[2], WHOLE);
    UmberResource *resource = reflect_add_resource(&reader->model, notes->name, kind);
    resource->set = notes->set;
    resource->binding = notes->binding;
    resource->attachment_index = notes->attachment_index;
    Reach reach = {.resource = resource};
    SpirvId id = pointee_of(reader, variable);
    const uint32_t *type = definition(reader, id);
    for (; is_array(type) && reach.array_levels < JOB_MAX_DEPTH; type = definition(reader, id)) {
        resource->count *= array_count(reader, type);
        reach.array_levels++;
        id = type[2];
    }
    if (variable[3] == SpvStorageClassUniformConstant) {
        describe_handle(reader, resource, type);
    } else {
        reach.node = read_type(reader, id, &no_notes);
        // HLSL's structured and raw buffers are arrays, in a struct that only SPIR-V needs.
        const UmberMember *only = reach.node->member_count == 1 ? reach.node->members : NULL;
        bool is_wrapper = only && only->name[0] == '\0' && only->offset == 0 &&
                          only->type->kind == UMBER_TYPE_ARRAY && only->type->count == 0;
        resource->type = is_wrapper ? only->type : &reach.node->type;
        if (notes_of(reader, id, WHOLE)->is_buffer_block)
            resource->kind = UMBER_RESOURCE_STORAGE_BUFFER;
        for (uint32_t i = 0; i < reach.node->member_count; i++)
            resource->is_writable |= resource->kind == UMBER_RESOURCE_STORAGE_BUFFER &&
                                     !notes->is_read_only && !notes_of(reader, id, i)->is_read_only;
    }
    set_reach(reader, variable[2], reach);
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
        if (variable[3] == kinds[i].storage)
            add_resource(reader, variable, (UmberResourceKind)kinds[i].kind);
}

static void add_constant(Reader *reader, const uint32_t *words) {
    const Notes *notes = notes_of(reader, words[2], WHOLE);
    const UmberType *type = &read_type(reader, words[1], &no_notes)->type;
    if (notes->specialisation_id == UMBER_NONE)
        return;
    uint64_t bits = opcode_of(words) == SpvOpSpecConstantTrue;
    if (opcode_of(words) == SpvOpSpecConstant)
        bits = length_of(words) > 4 ? (uint64_t)words[4] << 32 | words[3] : words[3];
    if (type->bits < 32) // a narrow integer's word is sign-extended
        bits &= (1U << type->bits) - 1;
    UmberSpecialisationConstant constant = {notes->name, notes->specialisation_id, type, bits};
    vec_push(reader->arena, &reader->model.constants, COPY_ARRAY(reader->arena, &constant, 1));
}

static void follow_access(Reader *reader, const uint32_t *words, Reach reach) {
    for (uint32_t i = 4; i < length_of(words) && reach.node; i++) {
        if (reach.array_levels > 0)
            reach.array_levels--;
        else
            reach.node = reflect_use_part(reach.node, constant_value(reader, words[i]));
    }
    set_reach(reader, words[2], reach);
}

// Any use of a pointer but to narrow it counts as a use of all that it points to.
static void note_uses(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(&reader->module, instruction);
    bool is_access =
        instruction->opcode == SpvOpAccessChain || instruction->opcode == SpvOpInBoundsAccessChain;
    for (uint32_t i = 1; i < instruction->word_count; i++) {
        bool is_id = reader->module.kinds[instruction->offset + i] == SpvKindIdRef;
        uint32_t slot = is_id ? map_get(&reader->reach_slots, words[i]) : 0;
        if (slot == 0)
            continue;
        Reach reach = reader->reaches.items[slot - 1];
        reach.resource->is_used = true;
        if (is_access && i == 3)
            follow_access(reader, words, reach);
        else if (reach.node)
            reflect_use_whole(reach.node);
    }
}

// Without a decoration to give it, the semantic is in the name: "in.var.TEXCOORD1".
static void read_semantic(Reader *reader, UmberVarying *varying, const Notes *notes) {
    Str text = str_of(notes->semantic ? notes->semantic : notes->name);
    if (!notes->semantic && !str_take_prefix(&text, "in.var.") &&
        !str_take_prefix(&text, "out.var."))
        text.length = 0;
    varying->semantic_index = str_take_final_number(&text);
    varying->semantic = str_copy(reader->arena, text);
}

static const UmberVarying *read_varying(Reader *reader, const uint32_t *variable) {
    const Notes *notes = notes_of(reader, variable[2], WHOLE);
    TypeNode *type = read_type(reader, pointee_of(reader, variable), &no_notes);
    reflect_use_whole(type);
    const char *builtin = spirv_value_name(SpvKindBuiltIn, notes->builtin);
    UmberVarying *varying = NEW(reader->arena, UmberVarying);
    *varying = (UmberVarying){.name = notes->name,
                              .builtin = notes->builtin != UMBER_NONE && builtin ? builtin : "",
                              .location = notes->location,
                              .component = notes->component,
                              .type = &type->type};
    read_semantic(reader, varying, notes);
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

static void add_entry_point(Reader *reader, const uint32_t *words) {
    const char *name = copy_string(reader, words + 3);
    UmberEntryPoint *entry = reflect_add_entry_point(&reader->model, name, stage_of(words[1]));
    memcpy(entry->thread_count, notes_of(reader, words[2], WHOLE)->thread_count,
           sizeof entry->thread_count);
    const uint32_t *size =
        reader->workgroup_size ? definition(reader, reader->workgroup_size) : NULL;
    bool is_overridden = size && length_of(size) == 6 &&
                         (opcode_of(size) == SpvOpConstantComposite ||
                          opcode_of(size) == SpvOpSpecConstantComposite);
    for (uint32_t i = 0; is_overridden && i < 3; i++)
        entry->thread_count[i] = constant_value(reader, size[3 + i]);

    Varyings inputs = {0}, outputs = {0};
    for (size_t i = 3 + strlen(name) / sizeof *words + 1; i < length_of(words); i++) {
        const uint32_t *variable = definition(reader, words[i]);
        if (opcode_of(variable) != SpvOpVariable ||
            (variable[3] != SpvStorageClassInput && variable[3] != SpvStorageClassOutput))
            continue;
        Varyings *list = variable[3] == SpvStorageClassInput ? &inputs : &outputs;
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
    for (uint32_t i = 0; i < module->instruction_count; i++)
        take_notes(&reader, spirv_words(module, &module->instructions[i]));
    bool is_in_code = false;
    for (uint32_t i = 0; i < module->instruction_count; i++) {
        const uint32_t *words = spirv_words(module, &module->instructions[i]);
        uint32_t opcode = opcode_of(words);
        is_in_code |= opcode == SpvOpFunction;
        if (is_in_code)
            note_uses(&reader, &module->instructions[i]);
        else if (opcode == SpvOpEntryPoint)
            add_entry_point(&reader, words);
        else if (opcode == SpvOpVariable)
            add_variable(&reader, words);
        else if (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant)
            add_constant(&reader, words);
        else if (opcode == SpvOpUntypedVariableKHR)
            job_fatal(job, 0, "reflecting untyped variables is not implemented");
    }
    return reflect_finish(&reader.model, "spirv");
}

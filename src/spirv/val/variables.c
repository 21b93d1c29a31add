// Variables: what each storage class may hold, and which stages may use it.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

void spirv_limit_storage_class(Validator *v, uint32_t storage) {
    static const struct {
        uint16_t storage;
        bool is_vulkan_only;
        uint32_t stages;
        char subject[76];
    } limits[] = {
        {SpvStorageClassOutput, true, ALL_STAGES & ~(COMPUTE | RAY_STAGES),
         "[None-04644] the Output storage class"},
        {SpvStorageClassWorkgroup, true, WORKGROUPS, "[None-04645] the Workgroup storage class"},
        {SpvStorageClassTileImageEXT, true, FRAGMENT,
         "[None-08720] the TileImageEXT storage class"},
        {SpvStorageClassCallableDataKHR, false, TRACERS | CALLABLE,
         "[CallableDataKHR-04704] callable data"},
        {SpvStorageClassIncomingCallableDataKHR, false, CALLABLE,
         "[IncomingCallableDataKHR-04705] incoming callable data"},
        {SpvStorageClassRayPayloadKHR, false, TRACERS, "[RayPayloadKHR-04698] a ray payload"},
        {SpvStorageClassHitAttributeKHR, false, HIT_GROUP,
         "[HitAttributeKHR-04701] a hit attribute"},
        {SpvStorageClassIncomingRayPayloadKHR, false, HITS | MISS,
         "[IncomingRayPayloadKHR-04699] an incoming ray payload"},
        {SpvStorageClassShaderRecordBufferKHR, false, RAY_STAGES,
         "[ShaderRecordBufferKHR-07119] a shader record"},
        {SpvStorageClassTaskPayloadWorkgroupEXT, false, TASK_EXT | MESH_EXT, "a task payload"},
        {SpvStorageClassHitObjectAttributeNV, false, TRACERS, "a hit object's attribute"},
        {SpvStorageClassHitObjectAttributeEXT, false, TRACERS, "a hit object's attribute"},
    };
    if (suits_every_stage(storage))
        return; // which spares the commonest classes the search
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (limits[i].storage == storage && (v->vulkan || !limits[i].is_vulkan_only))
            spirv_limit_stages(v, limits[i].stages, limits[i].subject);
    }
}

static bool is_private(uint32_t storage) {
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

static bool is_ray_data(uint32_t storage) {
    return is_payload_or_attribute(storage) || storage == SpvStorageClassHitObjectAttributeNV ||
           storage == SpvStorageClassHitObjectAttributeEXT;
}

// Whether the application never sees the bytes.
static bool is_internal(uint32_t storage) {
    return is_private(storage) || is_ray_data(storage) || storage == SpvStorageClassWorkgroup ||
           storage == SpvStorageClassCrossWorkgroup || storage == SpvStorageClassUniformConstant ||
           storage == SpvStorageClassTaskPayloadWorkgroupEXT ||
           storage == SpvStorageClassNodePayloadAMDX;
}

static void check_initialiser(Validator *v, uint32_t word, uint32_t storage, const Type *data) {
    const Instruction *value = definition(v, v->words[word]);
    REQUIRE(is_constant(value->opcode) || (is_variable(value->opcode) && !node_at(v, value)->block),
            "an initialiser must be a constant or a global variable");
    spirv_expect_type(v, word, data);
    if (storage == SpvStorageClassWorkgroup)
        VULKAN_REQUIRES(
            value->opcode == SpvOpConstantNull,
            "[OpVariable-04734] only OpConstantNull can initialise a Workgroup variable");
    else
        VULKAN_REQUIRES(is_private(storage) || storage == SpvStorageClassOutput,
                        "[OpVariable-04651] a variable in %s cannot have an initialiser",
                        storage_name(storage));
    REQUIRE(storage != SpvStorageClassInput && storage != SpvStorageClassPushConstant &&
                storage != SpvStorageClassTaskPayloadWorkgroupEXT,
            "a variable in %s cannot have an initialiser", storage_name(storage));
    REQUIRE(node_at(v, v->at)->decorations->linkage != SpvLinkageTypeImport,
            "an imported variable cannot have an initialiser");
}

static void check_held_pointer(Validator *v, uint32_t storage, const Type *pointer) {
    if (!is_logical(v, pointer))
        return;
    REQUIRE(may_vary(v, pointer->storage),
            "a variable can hold a logical pointer only if the capabilities allow it to vary");
    REQUIRE(is_private(storage), "only a Function or Private variable can hold a logical pointer");
}

bool spirv_has_narrow_storage(const Validator *v, uint32_t storage, bool is_8) {
    switch (storage) {
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
        return is_8 ? HAS(StorageBuffer8BitAccess) : HAS(StorageBuffer16BitAccess);
    case SpvStorageClassUniform:
        return is_8 ? HAS(UniformAndStorageBuffer8BitAccess)
                    : HAS(UniformAndStorageBuffer16BitAccess);
    case SpvStorageClassPushConstant:
        return is_8 ? HAS(StoragePushConstant8) : HAS(StoragePushConstant16);
    case SpvStorageClassWorkgroup:
        return is_8 ? HAS(WorkgroupMemoryExplicitLayout8BitAccessKHR)
                    : HAS(WorkgroupMemoryExplicitLayout16BitAccessKHR);
    default:
        return !is_8 && is_stage_io(storage) && HAS(StorageInputOutput16);
    }
}

static void check_narrow_types(Validator *v, uint32_t storage, const Type *data) {
    if (is_pointer(data)) {
        storage = data->storage;
        data = data->element;
    }
    if (storage == SpvStorageClassUniform && DECORATED(data->base, BufferBlock))
        storage = SpvStorageClassStorageBuffer;
    uint32_t narrow = data->holds & v->storage_only;
    REQUIRE(!(narrow & HOLDS_INT8) || spirv_has_narrow_storage(v, storage, true),
            "no capability allows 8-bit types in %s", storage_name(storage));
    REQUIRE(!(narrow & (HOLDS_INT16 | HOLDS_FLOAT16)) ||
                spirv_has_narrow_storage(v, storage, false),
            "no capability allows 16-bit types in %s", storage_name(storage));
}

static void check_data(Validator *v, uint32_t storage, const Type *data) {
    const char *name = storage_name(storage);
    if (is_stage_io(storage))
        REQUIRE(!(data->holds & HOLDS_USER_BOOL) || DECORATED(node_at(v, v->at), BuiltIn),
                "[Input-07290] an input or output can hold a boolean only as a built-in");
    else
        REQUIRE(!(data->holds & HOLDS_BOOL) || is_internal(storage), "%s cannot hold a boolean",
                name);
    if (data->pointer)
        check_held_pointer(v, storage, data->pointer);
    if (v->storage_only)
        check_narrow_types(v, storage, data);
    if (is_private(storage))
        return;
    REQUIRE(!(data->holds & HOLDS_COOPERATIVE), "%s cannot hold a cooperative matrix", name);
    REQUIRE(!(data->holds & HOLDS_ID_VECTOR) || HAS(LongVectorEXT),
            "%s cannot hold a cooperative vector", name);
    REQUIRE(!(data->holds & HOLDS_SUB_BYTE), "%s cannot hold 4-bit or 6-bit floats", name);
    VULKAN_REQUIRES(!(data->holds & HOLDS_LONG_VECTOR) || storage == SpvStorageClassWorkgroup ||
                        spirv_has_layout(v, storage),
                    "[Type-12297] %s cannot hold a vector of more than 4 components", name);
}

static void check_runtime_arrays(Validator *v, uint32_t storage, const Type *data) {
    bool is_buffer = storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform;
    if (data->opcode == SpvOpTypeRuntimeArray) {
        REQUIRE(
            HAS(RuntimeDescriptorArray) && (is_buffer || storage == SpvStorageClassUniformConstant),
            "[OpTypeRuntimeArray-04680] only descriptors can form a runtime array, with the RuntimeDescriptorArray capability");
    } else if (data->opcode == SpvOpTypeStruct) {
        REQUIRE(is_buffer && (storage == SpvStorageClassUniform || DECORATED(data, Block)),
                "[OpTypeRuntimeArray-04680] only a buffer's block can end in a runtime array");
    }
}

static void check_resource_type(Validator *v, uint32_t storage, const Type *data) {
    const Type *single = is_array(data) ? data->element : data;
    bool is_struct = single->opcode == SpvOpTypeStruct;
    if (storage == SpvStorageClassUniformConstant)
        REQUIRE(
            (single->holds & HOLDS_DESCRIPTOR) && !single->depth,
            "[UniformConstant-04655] a UniformConstant variable must be a descriptor, or an array of them");
    else if (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer)
        REQUIRE(is_struct, "[Uniform-06807] a buffer must be a struct, or an array of them");
    else if (storage == SpvStorageClassPushConstant)
        REQUIRE(data->opcode == SpvOpTypeStruct,
                "[PushConstant-06808] push constants must be a struct");
    else if (storage == SpvStorageClassTileImageEXT)
        REQUIRE(single->opcode == SpvOpTypeImage &&
                    single->words[SPIRV_IMAGE_DIM] == SpvDimTileImageDataEXT,
                "[None-08724] a TileImageEXT variable must be a tile image");
    else if (storage == SpvStorageClassTileAttachmentQCOM && single->opcode == SpvOpTypeImage)
        REQUIRE(single->words[SPIRV_IMAGE_DIM] == SpvDim2D,
                "[OpTypeImage-10693] a tile attachment must be 2D");
    if (storage == SpvStorageClassTileAttachmentQCOM)
        REQUIRE(DECORATED(node_at(v, v->at), Binding) &&
                    DECORATED(node_at(v, v->at), DescriptorSet),
                "[TileAttachmentQCOM-10695] a tile attachment needs a DescriptorSet and a Binding");
}

static void check_for_vulkan(Validator *v, uint32_t storage, const Type *data) {
    check_resource_type(v, storage, data);
    if (data->holds & HOLDS_RUNTIME_ARRAY)
        check_runtime_arrays(v, storage, data);
    REQUIRE(is_stage_io(storage) ||
                !(DECORATED(node_at(v, v->at), Invariant) || data->has_invariant),
            "[Invariant-04677] only an input or an output can be Invariant");
}

static void check_without_data(Validator *v, uint32_t storage) {
    REQUIRE(!is_private(storage) && storage != SpvStorageClassWorkgroup,
            "an untyped variable in %s needs a data type", storage_name(storage));
    VULKAN_REQUIRES(storage == SpvStorageClassUniformConstant,
                    "[OpUntypedVariableKHR-11167] an untyped variable in %s needs a data type",
                    storage_name(storage));
    uint32_t built_in = node_at(v, v->at)->decorations->built_in;
    VULKAN_REQUIRES(
        built_in == SpvBuiltInSamplerHeapEXT || built_in == SpvBuiltInResourceHeapEXT,
        "[OpUntypedVariableKHR-11347] an untyped variable that is not a heap needs a data type");
}

void spirv_check_variable(Validator *v) {
    bool is_typed = v->at->opcode == SpvOpVariable;
    uint32_t storage = v->words[SPIRV_VARIABLE_STORAGE];
    REQUIRE(v->result->opcode == (is_typed ? SpvOpTypePointer : SpvOpTypeUntypedPointerKHR),
            "the result must be %s pointer", is_typed ? "a typed" : "an untyped");
    REQUIRE(storage == v->result->storage, "the storage class must be that of the pointer type");
    REQUIRE(storage != SpvStorageClassGeneric && storage != SpvStorageClassPhysicalStorageBuffer,
            "no variable can be in %s", storage_name(storage));
    REQUIRE((storage == SpvStorageClassFunction) == (v->function != NULL),
            "the variables in a function, and no others, have the Function storage class");
    if (v->function)
        REQUIRE(++v->local_count <= v->limits[SPIRV_LIMIT_LOCAL_VARIABLES],
                "the module passes the limit of %u local variables",
                v->limits[SPIRV_LIMIT_LOCAL_VARIABLES]);
    else
        vec_push(v->arena, &v->globals, index_of(v, v->at));
    REQUIRE(v->globals.count <= v->limits[SPIRV_LIMIT_GLOBAL_VARIABLES],
            "the module passes the limit of %u global variables",
            v->limits[SPIRV_LIMIT_GLOBAL_VARIABLES]);

    const Type *data = stored_type(v, v->at);
    if (data == &v->no_type) {
        check_without_data(v, storage);
        return;
    }
    uint32_t initialiser = SPIRV_VARIABLE_INITIALISER + !is_typed;
    if (initialiser < v->at->word_count)
        check_initialiser(v, initialiser, storage, data);
    check_data(v, storage, data);
    if (v->vulkan)
        check_for_vulkan(v, storage, data);
}

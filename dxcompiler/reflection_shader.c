// ID3D12ShaderReflection, and Direct3D 11's two interfaces, whose descriptions are shorter.
#include "reflection_objects.h"

#include <string.h>

typedef struct Signature {
    D3DParameterDesc *parameters; // one for each row of each element
    uint32_t count;
} Signature;

typedef struct Shader {
    Reflection reflection;
    const struct Version *version;
    const UmberDxilEntryPoint *entry;
    Signature inputs, outputs, patch;
} Shader;

typedef struct Version {
    Class class;
    size_t binding_size, parameter_size;
} Version;

// Signatures

static const struct {
    D3DComponentType type;
    D3DPrecision precision;
} components[COMPONENT_COUNT] = {
    [COMPONENT_BOOL] = {D3D_COMPONENT_UINT32, D3D_PRECISION_DEFAULT},
    [COMPONENT_I16] = {D3D_COMPONENT_SINT32, D3D_PRECISION_SINT_16},
    [COMPONENT_U16] = {D3D_COMPONENT_UINT32, D3D_PRECISION_UINT_16},
    [COMPONENT_I32] = {D3D_COMPONENT_SINT32, D3D_PRECISION_DEFAULT},
    [COMPONENT_U32] = {D3D_COMPONENT_UINT32, D3D_PRECISION_DEFAULT},
    [COMPONENT_F16] = {D3D_COMPONENT_FLOAT32, D3D_PRECISION_FLOAT_16},
    [COMPONENT_F32] = {D3D_COMPONENT_FLOAT32, D3D_PRECISION_DEFAULT},
};

static const char *in_capitals(Reflection *reflection, const char *name) {
    char *copy = reflection_allocate(reflection, strlen(name) + 1, 1);
    for (size_t i = 0; copy && name[i]; i++)
        copy[i] = (char)(name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i]);
    return copy;
}

static bool records_masks(const UmberDxil *dxil) {
    return dxil->validator_version.major != 1 || dxil->validator_version.minor >= 5;
}

// Its name is null when there is no memory.
static D3DParameterDesc describe_element(Reflection *reflection, const UmberDxilElement *element,
                                         bool is_input) {
    enum { ALL_COLUMNS = 0xF, LINE_DETAIL = 15, LINE_DENSITY };
    uint32_t mask = ((1U << element->columns) - 1) << element->start_column;
    uint32_t used = element->usage_mask << element->start_column;
    uint32_t unwritten = ~used & ALL_COLUMNS;
    // Where the metadata has no masks, Microsoft's library knows only whether an element is used.
    if (!records_masks(reflection->dxil)) {
        unwritten = used ? ~mask & ALL_COLUMNS : mask;
        used = used ? mask : 0;
    }
    return (D3DParameterDesc){
        .semantic_name = element->semantic_kind != 0 ? in_capitals(reflection, element->semantic)
                                                     : element->semantic,
        // It calls both of an isoline's factors the detail.
        .system_value = element->system_value == LINE_DENSITY ? LINE_DETAIL : element->system_value,
        .component_type = components[element->component_type].type,
        .mask = (uint8_t)mask,
        .read_write_mask = (uint8_t)(is_input ? used : unwritten),
        .stream = element->stream,
        .precision = components[element->component_type].precision};
}

static bool describe_signature(Reflection *reflection, const UmberDxilSignature *signature,
                               bool is_input, Signature *made) {
    size_t rows = 0;
    for (size_t i = 0; i < signature->element_count; i++)
        rows += signature->elements[i]->rows;
    made->parameters = reflection_allocate(reflection, rows, sizeof *made->parameters);
    if (!made->parameters)
        return false;
    for (size_t i = 0; i < signature->element_count; i++) {
        const UmberDxilElement *element = signature->elements[i];
        D3DParameterDesc desc = describe_element(reflection, element, is_input);
        if (!desc.semantic_name)
            return false;
        for (uint32_t row = 0; row < element->rows; row++) {
            desc.semantic_index = element->semantic_indices[row];
            desc.row = element->start_row + row;
            made->parameters[made->count++] = desc;
        }
    }
    return true;
}

static HRESULT get_parameter(const Shader *shader, const Signature *signature, uint32_t index,
                             D3DParameterDesc *desc) {
    if (!desc || index >= signature->count)
        return E_INVALIDARG;
    memcpy(desc, &signature->parameters[index], shader->version->parameter_size);
    return S_OK;
}

static HRESULT STDCALL get_input(void *self, uint32_t index, D3DParameterDesc *desc) {
    const Shader *shader = object_of(self);
    return get_parameter(shader, &shader->inputs, index, desc);
}

static HRESULT STDCALL get_output(void *self, uint32_t index, D3DParameterDesc *desc) {
    const Shader *shader = object_of(self);
    return get_parameter(shader, &shader->outputs, index, desc);
}

static HRESULT STDCALL get_patch_constant(void *self, uint32_t index, D3DParameterDesc *desc) {
    const Shader *shader = object_of(self);
    return get_parameter(shader, &shader->patch, index, desc);
}

// The shader as a whole

static void describe_counts(const UmberDxilCounts *counts, D3DShaderDesc *desc) {
    desc->counts = (D3DCounts){.instructions = counts->instructions,
                               .temporary_arrays = counts->array_bytes,
                               .texture_normal = counts->plain_samples,
                               .texture_load = counts->resource_loads,
                               .texture_compare = counts->comparison_samples,
                               .texture_bias = counts->biased_samples,
                               .texture_gradient = counts->gradient_samples,
                               .floats = counts->float_arithmetic,
                               .ints = counts->signed_arithmetic,
                               .uints = counts->unsigned_arithmetic,
                               .dynamic_flow = counts->branches,
                               .arrays = counts->array_accesses};
    desc->cuts = counts->cuts;
    desc->emits = counts->emits;
    desc->barriers = counts->barriers;
    desc->atomics = counts->atomics;
    desc->texture_stores = counts->resource_stores;
}

static void describe_stage(const UmberDxilEntryPoint *entry, D3DShaderDesc *desc) {
    enum { PATCH_OF_ONE = 8 };
    desc->domain = entry->domain;
    if (entry->stage == UMBER_DXIL_GEOMETRY) {
        desc->input_primitive = entry->input_primitive;
        desc->output_topology = entry->output_primitive;
        desc->max_output_vertices = entry->output_vertices;
        desc->instance_count = entry->instance_count;
    } else if (entry->stage == UMBER_DXIL_HULL) {
        desc->input_primitive = PATCH_OF_ONE + entry->input_vertices - 1;
        desc->control_points = entry->output_vertices;
        desc->output_primitive = entry->output_primitive;
        desc->partitioning = entry->partitioning;
    } else if (entry->stage == UMBER_DXIL_DOMAIN) {
        desc->control_points = entry->input_vertices;
    }
}

static HRESULT STDCALL get_desc(void *self, D3DShaderDesc *desc) {
    const Shader *shader = object_of(self);
    const UmberDxil *dxil = shader->reflection.dxil;
    if (!desc)
        return E_POINTER;
    *desc = (D3DShaderDesc){.version = reflection_version(dxil, dxil->stage),
                            .creator = dxil->creator,
                            .constant_buffers = shader->reflection.buffer_count,
                            .bound_resources = (uint32_t)dxil->resource_count,
                            .input_parameters = shader->inputs.count,
                            .output_parameters = shader->outputs.count,
                            .patch_parameters = shader->patch.count};
    describe_counts(dxil->counts, desc);
    describe_stage(shader->entry, desc);
    return S_OK;
}

static uint32_t STDCALL get_zero(void *self) {
    (void)self;
    return 0;
}

static uint32_t STDCALL get_input_primitive(void *self) {
    return ((const Shader *)object_of(self))->entry->input_primitive;
}

static HRESULT STDCALL get_feature_level(void *self, uint32_t *level) {
    (void)self;
    if (!level)
        return E_POINTER;
    *level = D3D_FEATURE_LEVEL_12_0;
    return S_OK;
}

static uint32_t STDCALL get_group_size(void *self, uint32_t *x, uint32_t *y, uint32_t *z) {
    const uint32_t *threads = ((const Shader *)object_of(self))->entry->threads;
    uint32_t *sizes[] = {x, y, z};
    for (size_t i = 0; i < 3; i++)
        if (sizes[i])
            *sizes[i] = threads[i];
    return threads[0] * threads[1] * threads[2];
}

static uint64_t STDCALL get_requirements(void *self) {
    const Shader *shader = object_of(self);
    return reflection_requirements(shader->reflection.dxil->features, shader->entry);
}

// Resources

static ID3D12ShaderReflectionConstantBuffer *STDCALL get_buffer(void *self, uint32_t index) {
    const Reflection *reflection = object_of(self);
    return buffer_interface(index < reflection->buffer_count ? &reflection->buffers[index] : NULL);
}

static ID3D12ShaderReflectionConstantBuffer *STDCALL get_named_buffer(void *self,
                                                                      const char *name) {
    return find_buffer(object_of(self), name);
}

static ID3D12ShaderReflectionVariable *STDCALL get_named_variable(void *self, const char *name) {
    return find_variable(object_of(self), name);
}

static HRESULT STDCALL get_resource(void *self, uint32_t index, D3DBindDesc *desc) {
    const Shader *shader = object_of(self);
    return get_binding(&shader->reflection, index, desc, shader->version->binding_size);
}

static HRESULT STDCALL get_named_resource(void *self, const char *name, D3DBindDesc *desc) {
    const Shader *shader = object_of(self);
    return find_binding(&shader->reflection, name, desc, shader->version->binding_size);
}

// Microsoft's library answers 0 to several, even for a shader that runs for each sample.
static const ID3D12ShaderReflectionMethods methods = {
    IUNKNOWN_METHODS,
    .GetDesc = get_desc,
    .GetConstantBufferByIndex = get_buffer,
    .GetConstantBufferByName = get_named_buffer,
    .GetResourceBindingDesc = get_resource,
    .GetInputParameterDesc = get_input,
    .GetOutputParameterDesc = get_output,
    .GetPatchConstantParameterDesc = get_patch_constant,
    .GetVariableByName = get_named_variable,
    .GetResourceBindingDescByName = get_named_resource,
    .GetMovInstructionCount = get_zero,
    .GetMovcInstructionCount = get_zero,
    .GetConversionInstructionCount = get_zero,
    .GetBitwiseInstructionCount = get_zero,
    .GetGSInputPrimitive = get_input_primitive,
    .IsSampleFrequencyShader = get_zero,
    .GetNumInterfaceSlots = get_zero,
    .GetMinFeatureLevel = get_feature_level,
    .GetThreadGroupSize = get_group_size,
    .GetRequiresFlags = get_requirements,
};

// An object has only the version that it was made with. The first serves IUnknown.
static const Version *version_for(const Guid *id) {
    static const Version versions[] = {
        {{reflection_destroy, {{&IID_ID3D12ShaderReflection, &methods}}},
         sizeof(D3DBindDesc),
         sizeof(D3DParameterDesc)},
        {{reflection_destroy, {{&IID_ID3D11ShaderReflection_47, &methods}}},
         offsetof(D3DBindDesc, space),
         sizeof(D3DParameterDesc)},
        {{reflection_destroy, {{&IID_ID3D11ShaderReflection_43, &methods}}},
         offsetof(D3DBindDesc, space),
         offsetof(D3DParameterDesc, precision)}};
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++)
        if (guid_equal(id, versions[i].class.interfaces[0].id))
            return &versions[i];
    return &versions[0];
}

void *shader_reflection_create(Heap *heap, UmberResult *result, const Guid *id) {
    const Version *version = version_for(id);
    Shader *shader = reflection_start(heap, &version->class, sizeof *shader, result);
    if (!shader)
        return NULL;
    Reflection *reflection = &shader->reflection;
    const UmberDxilEntryPoint *entry = reflection->dxil->entry_points[0];
    shader->version = version;
    shader->entry = entry;
    // Patch constants have the masks of outputs, even in a domain shader.
    if (describe_signature(reflection, entry->inputs, true, &shader->inputs) &&
        describe_signature(reflection, entry->outputs, false, &shader->outputs) &&
        describe_signature(reflection, entry->patch_or_primitive, false, &shader->patch))
        return shader;
    com_release(shader);
    return NULL;
}

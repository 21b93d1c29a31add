// The description of each resource's binding.
#include "reflection_objects.h"

#include <string.h>

static const struct KindRow {
    D3DInputType read_only, writable;
    D3DDimension dimension;
    uint32_t sample_count; // where none is declared
} kinds[KIND_COUNT] = {
    [KIND_1D] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_1D, UINT32_MAX},
    [KIND_2D] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_2D, UINT32_MAX},
    [KIND_2D_MS] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_2D_MS, 0},
    [KIND_3D] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_3D, UINT32_MAX},
    [KIND_CUBE] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_CUBE, UINT32_MAX},
    [KIND_1D_ARRAY] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_1D_ARRAY, UINT32_MAX},
    [KIND_2D_ARRAY] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_2D_ARRAY, UINT32_MAX},
    [KIND_2D_MS_ARRAY] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_2D_MS_ARRAY, 0},
    [KIND_CUBE_ARRAY] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_CUBE_ARRAY,
                         UINT32_MAX},
    [KIND_TYPED_BUFFER] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED, D3D_DIMENSION_BUFFER, UINT32_MAX},
    [KIND_RAW_BUFFER] = {D3D_SIT_BYTEADDRESS, D3D_SIT_UAV_RWBYTEADDRESS, D3D_DIMENSION_BUFFER, 0},
    [KIND_STRUCTURED_BUFFER] = {D3D_SIT_STRUCTURED, D3D_SIT_UAV_RWSTRUCTURED, D3D_DIMENSION_BUFFER,
                                0},
    [KIND_CBUFFER] = {.read_only = D3D_SIT_CBUFFER},
    [KIND_SAMPLER] = {.read_only = D3D_SIT_SAMPLER},
    [KIND_TBUFFER] = {.read_only = D3D_SIT_TBUFFER},
    [KIND_ACCELERATION_STRUCTURE] = {.read_only = D3D_SIT_RTACCELERATIONSTRUCTURE,
                                     .sample_count = UINT32_MAX},
    [KIND_FEEDBACK_2D] = {.writable = D3D_SIT_UAV_FEEDBACKTEXTURE, D3D_DIMENSION_2D, UINT32_MAX},
    [KIND_FEEDBACK_2D_ARRAY] = {.writable = D3D_SIT_UAV_FEEDBACKTEXTURE,
                                D3D_DIMENSION_2D_ARRAY,
                                UINT32_MAX},
};

static const D3DReturnType return_types[COMPONENT_COUNT] = {
    [COMPONENT_NONE] = D3D_RETURN_TYPE_MIXED,      [COMPONENT_BOOL] = D3D_RETURN_TYPE_MIXED,
    [COMPONENT_I16] = D3D_RETURN_TYPE_SINT,        [COMPONENT_U16] = D3D_RETURN_TYPE_UINT,
    [COMPONENT_I32] = D3D_RETURN_TYPE_SINT,        [COMPONENT_U32] = D3D_RETURN_TYPE_UINT,
    [COMPONENT_I64] = D3D_RETURN_TYPE_SINT,        [COMPONENT_U64] = D3D_RETURN_TYPE_UINT,
    [COMPONENT_F16] = D3D_RETURN_TYPE_FLOAT,       [COMPONENT_F32] = D3D_RETURN_TYPE_FLOAT,
    [COMPONENT_F64] = D3D_RETURN_TYPE_DOUBLE,      [COMPONENT_SNORM_F16] = D3D_RETURN_TYPE_SNORM,
    [COMPONENT_UNORM_F16] = D3D_RETURN_TYPE_UNORM, [COMPONENT_SNORM_F32] = D3D_RETURN_TYPE_SNORM,
    [COMPONENT_UNORM_F32] = D3D_RETURN_TYPE_UNORM, [COMPONENT_SNORM_F64] = D3D_RETURN_TYPE_SNORM,
    [COMPONENT_UNORM_F64] = D3D_RETURN_TYPE_UNORM,
};

static D3DBindDesc describe(const UmberResource *resource) {
    const struct KindRow *kind = &kinds[resource->dxil_kind];
    D3DBindDesc desc = {.name = resource->name,
                        .type = resource->is_writable ? kind->writable : kind->read_only,
                        .bind_point = resource->first_register,
                        .bind_count = resource->count,
                        .dimension = kind->dimension,
                        .sample_count = resource->sample_count > 0 ? resource->sample_count
                                                                   : kind->sample_count,
                        .space = resource->space};
    if (desc.type == D3D_SIT_CBUFFER || desc.type == D3D_SIT_TBUFFER)
        desc.flags = D3D_SIF_USERPACKED;
    else if (desc.type == D3D_SIT_SAMPLER)
        desc.flags = resource->is_comparison ? D3D_SIF_COMPARISON_SAMPLER : 0;
    else
        desc.return_type = return_types[resource->dxil_component_type];
    if (resource->lane_count >= 1 && resource->lane_count <= 4)
        desc.flags = (resource->lane_count - 1) << D3D_SIF_LANES_SHIFT;
    if (desc.type == D3D_SIT_CBUFFER && resource->count == 0)
        desc.bind_count = UINT32_MAX;
    if (desc.type == D3D_SIT_UAV_RWSTRUCTURED && resource->has_counter)
        desc.type = D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER;
    if (resource->dxil_kind == KIND_STRUCTURED_BUFFER)
        desc.sample_count = resource->size;
    return desc;
}

// Resources are listed by class, and each class is numbered from 0.
void reflect_bindings(Reflection *reflection) {
    const UmberResource *const *resources = reflection->dxil->resources;
    for (uint32_t i = 0, first = 0; resources[i]; i++) {
        if (resources[i]->register_class != resources[first]->register_class)
            first = i;
        reflection->resources[i].desc = describe(resources[i]);
        reflection->resources[i].desc.id = i - first;
    }
}

HRESULT get_binding(const Reflection *reflection, size_t index, D3DBindDesc *desc, size_t size) {
    if (!desc || index >= reflection->dxil->resource_count)
        return E_INVALIDARG;
    memcpy(desc, &reflection->resources[index].desc, size);
    return S_OK;
}

HRESULT find_binding(const Reflection *reflection, const char *name, D3DBindDesc *desc,
                     size_t size) {
    if (!name)
        return E_INVALIDARG;
    for (size_t i = 0; i < reflection->dxil->resource_count; i++)
        if (strcmp(reflection->resources[i].desc.name, name) == 0)
            return get_binding(reflection, i, desc, size);
    return E_NOT_FOUND;
}

// The interfaces of Direct3D 12's reflection, and the descriptions that they fill in.
//
// Only a shader's and a library's count references. The other objects belong to one of those.
#ifndef UMBER_DXCOMPILER_REFLECTION_INTERFACES_H
#define UMBER_DXCOMPILER_REFLECTION_INTERFACES_H

#include "abi.h"

typedef enum D3DTypeClass {
    D3D_SVC_SCALAR,
    D3D_SVC_VECTOR,
    D3D_SVC_MATRIX_ROWS,
    D3D_SVC_MATRIX_COLUMNS,
    D3D_SVC_OBJECT,
    D3D_SVC_STRUCT,
    D3D_SVC_BIT_FIELD = 8
} D3DTypeClass;

typedef enum D3DBaseType {
    D3D_SVT_VOID = 0,
    D3D_SVT_BOOL = 1,
    D3D_SVT_INT = 2,
    D3D_SVT_FLOAT = 3,
    D3D_SVT_TEXTURE1D = 6,
    D3D_SVT_TEXTURE2D = 7,
    D3D_SVT_TEXTURE3D = 8,
    D3D_SVT_TEXTURECUBE = 9,
    D3D_SVT_SAMPLER = 10,
    D3D_SVT_UINT = 19,
    D3D_SVT_BUFFER = 25,
    D3D_SVT_CBUFFER = 26,
    D3D_SVT_DOUBLE = 39,
    D3D_SVT_BYTEADDRESS_BUFFER = 46,
    D3D_SVT_STRUCTURED_BUFFER = 48,
    D3D_SVT_APPEND_STRUCTURED_BUFFER = 50,
    D3D_SVT_CONSUME_STRUCTURED_BUFFER = 51,
    D3D_SVT_MIN16FLOAT = 54,
    D3D_SVT_MIN16INT = 56,
    D3D_SVT_MIN16UINT = 57,
    D3D_SVT_INT16 = 58,
    D3D_SVT_UINT16 = 59,
    D3D_SVT_FLOAT16 = 60,
    D3D_SVT_INT64 = 61,
    D3D_SVT_UINT64 = 62
} D3DBaseType;

typedef struct D3DTypeDesc {
    D3DTypeClass type_class;
    D3DBaseType type;
    uint32_t rows, columns;
    uint32_t elements; // in all of an array's dimensions; 0 if it is no array
    uint32_t members;
    uint32_t offset; // from the start of its struct
    const char *name;
} D3DTypeDesc;

INTERFACE(ID3D12ShaderReflectionType) {
    METHOD(HRESULT, GetDesc)(void *self, D3DTypeDesc *desc);
    METHOD(ID3D12ShaderReflectionType *, GetMemberTypeByIndex)(void *self, uint32_t index);
    METHOD(ID3D12ShaderReflectionType *, GetMemberTypeByName)(void *self, const char *name);
    METHOD(const char *, GetMemberTypeName)(void *self, uint32_t index);
    METHOD(HRESULT, IsEqual)(void *self, ID3D12ShaderReflectionType *other);
    METHOD(ID3D12ShaderReflectionType *, GetSubType)(void *self);
    METHOD(ID3D12ShaderReflectionType *, GetBaseClass)(void *self);
    METHOD(uint32_t, GetNumInterfaces)(void *self);
    METHOD(ID3D12ShaderReflectionType *, GetInterfaceByIndex)(void *self, uint32_t index);
    METHOD(HRESULT, IsOfType)(void *self, ID3D12ShaderReflectionType *other);
    METHOD(HRESULT, ImplementsInterface)(void *self, ID3D12ShaderReflectionType *base);
};

enum { D3D_SVF_USED = 2 };

typedef struct D3DVariableDesc {
    const char *name;
    uint32_t start_offset, size, flags;
    void *default_value;
    uint32_t start_texture, texture_size, start_sampler, sampler_size;
} D3DVariableDesc;

struct ID3D12ShaderReflectionConstantBuffer;

INTERFACE(ID3D12ShaderReflectionVariable) {
    METHOD(HRESULT, GetDesc)(void *self, D3DVariableDesc *desc);
    METHOD(ID3D12ShaderReflectionType *, GetType)(void *self);
    METHOD(struct ID3D12ShaderReflectionConstantBuffer *, GetBuffer)(void *self);
    METHOD(uint32_t, GetInterfaceSlot)(void *self, uint32_t index);
};

// The last is the element of a structured buffer.
typedef enum D3DBufferType {
    D3D_CT_CBUFFER,
    D3D_CT_TBUFFER,
    D3D_CT_RESOURCE_BIND_INFO = 3
} D3DBufferType;

typedef struct D3DBufferDesc {
    const char *name;
    D3DBufferType type;
    uint32_t variables, size, flags;
} D3DBufferDesc;

INTERFACE(ID3D12ShaderReflectionConstantBuffer) {
    METHOD(HRESULT, GetDesc)(void *self, D3DBufferDesc *desc);
    METHOD(ID3D12ShaderReflectionVariable *, GetVariableByIndex)(void *self, uint32_t index);
    METHOD(ID3D12ShaderReflectionVariable *, GetVariableByName)(void *self, const char *name);
};

typedef enum D3DInputType {
    D3D_SIT_CBUFFER,
    D3D_SIT_TBUFFER,
    D3D_SIT_TEXTURE,
    D3D_SIT_SAMPLER,
    D3D_SIT_UAV_RWTYPED,
    D3D_SIT_STRUCTURED,
    D3D_SIT_UAV_RWSTRUCTURED,
    D3D_SIT_BYTEADDRESS,
    D3D_SIT_UAV_RWBYTEADDRESS,
    D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER = 11,
    D3D_SIT_RTACCELERATIONSTRUCTURE,
    D3D_SIT_UAV_FEEDBACKTEXTURE
} D3DInputType;

// Two bits of the flags are a texel's lanes, less one.
enum { D3D_SIF_USERPACKED = 1, D3D_SIF_COMPARISON_SAMPLER = 2, D3D_SIF_LANES_SHIFT = 2 };

typedef enum D3DReturnType {
    D3D_RETURN_TYPE_NONE,
    D3D_RETURN_TYPE_UNORM,
    D3D_RETURN_TYPE_SNORM,
    D3D_RETURN_TYPE_SINT,
    D3D_RETURN_TYPE_UINT,
    D3D_RETURN_TYPE_FLOAT,
    D3D_RETURN_TYPE_MIXED,
    D3D_RETURN_TYPE_DOUBLE
} D3DReturnType;

typedef enum D3DDimension {
    D3D_DIMENSION_UNKNOWN,
    D3D_DIMENSION_BUFFER,
    D3D_DIMENSION_1D,
    D3D_DIMENSION_1D_ARRAY,
    D3D_DIMENSION_2D,
    D3D_DIMENSION_2D_ARRAY,
    D3D_DIMENSION_2D_MS,
    D3D_DIMENSION_2D_MS_ARRAY,
    D3D_DIMENSION_3D,
    D3D_DIMENSION_CUBE,
    D3D_DIMENSION_CUBE_ARRAY
} D3DDimension;

typedef struct D3DBindDesc {
    const char *name;
    D3DInputType type;
    uint32_t bind_point, bind_count, flags;
    D3DReturnType return_type;
    D3DDimension dimension;
    uint32_t sample_count; // or a structured buffer's stride
    uint32_t space, id;    // Direct3D 11 lacks these
} D3DBindDesc;

typedef enum D3DComponentType {
    D3D_COMPONENT_UNKNOWN,
    D3D_COMPONENT_UINT32,
    D3D_COMPONENT_SINT32,
    D3D_COMPONENT_FLOAT32
} D3DComponentType;

typedef enum D3DPrecision {
    D3D_PRECISION_DEFAULT,
    D3D_PRECISION_FLOAT_16,
    D3D_PRECISION_SINT_16 = 4,
    D3D_PRECISION_UINT_16
} D3DPrecision;

typedef struct D3DParameterDesc {
    const char *semantic_name;
    uint32_t semantic_index, row, system_value;
    D3DComponentType component_type;
    uint8_t mask;
    uint8_t read_write_mask; // what an input reads, or what an output never writes
    uint32_t stream;
    D3DPrecision precision; // the first version of Direct3D 11 lacks this
} D3DParameterDesc;

// A shader's description and a function's have this run of fields in common.
typedef struct D3DCounts {
    uint32_t instructions, temporary_registers, temporary_arrays, definitions, declarations;
    uint32_t texture_normal, texture_load, texture_compare, texture_bias, texture_gradient;
    uint32_t floats, ints, uints, static_flow, dynamic_flow, macros, arrays;
} D3DCounts;

typedef struct D3DShaderDesc {
    uint32_t version;
    const char *creator;
    uint32_t flags, constant_buffers, bound_resources, input_parameters, output_parameters;
    D3DCounts counts;
    uint32_t cuts, emits;
    uint32_t output_topology, max_output_vertices, input_primitive, patch_parameters;
    uint32_t instance_count, control_points, output_primitive, partitioning, domain;
    uint32_t barriers, atomics, texture_stores;
} D3DShaderDesc;

// The other bits of what a shader requires are DXIL's features.
enum { D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL = 2 };
enum { D3D_FEATURE_LEVEL_12_0 = 0xC000 };

// Direct3D 11's two have the same table.
DEFINE_GUID(IID_ID3D12ShaderReflection, 0x5A58797D, 0xA72C, 0x478D, 0x8BA2, 0xEFC6B0EFE88E);
DEFINE_GUID(IID_ID3D11ShaderReflection_47, 0x8D536CA1, 0x0CCA, 0x4956, 0xA837, 0x786963755584);
DEFINE_GUID(IID_ID3D11ShaderReflection_43, 0x0A233719, 0x3960, 0x4578, 0x9D7C, 0x203B8B1D9CC1);
INTERFACE(ID3D12ShaderReflection) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, GetDesc)(void *self, D3DShaderDesc *desc);
    METHOD(ID3D12ShaderReflectionConstantBuffer *, GetConstantBufferByIndex)
    (void *self, uint32_t index);
    METHOD(ID3D12ShaderReflectionConstantBuffer *, GetConstantBufferByName)
    (void *self, const char *name);
    METHOD(HRESULT, GetResourceBindingDesc)(void *self, uint32_t index, D3DBindDesc *desc);
    METHOD(HRESULT, GetInputParameterDesc)(void *self, uint32_t index, D3DParameterDesc *desc);
    METHOD(HRESULT, GetOutputParameterDesc)(void *self, uint32_t index, D3DParameterDesc *desc);
    METHOD(HRESULT, GetPatchConstantParameterDesc)
    (void *self, uint32_t index, D3DParameterDesc *desc);
    METHOD(ID3D12ShaderReflectionVariable *, GetVariableByName)(void *self, const char *name);
    METHOD(HRESULT, GetResourceBindingDescByName)(void *self, const char *name, D3DBindDesc *desc);
    METHOD(uint32_t, GetMovInstructionCount)(void *self);
    METHOD(uint32_t, GetMovcInstructionCount)(void *self);
    METHOD(uint32_t, GetConversionInstructionCount)(void *self);
    METHOD(uint32_t, GetBitwiseInstructionCount)(void *self);
    METHOD(uint32_t, GetGSInputPrimitive)(void *self);
    METHOD(uint32_t, IsSampleFrequencyShader)(void *self);
    METHOD(uint32_t, GetNumInterfaceSlots)(void *self);
    METHOD(HRESULT, GetMinFeatureLevel)(void *self, uint32_t *level);
    METHOD(uint32_t, GetThreadGroupSize)(void *self, uint32_t *x, uint32_t *y, uint32_t *z);
    METHOD(uint64_t, GetRequiresFlags)(void *self);
};

INTERFACE(ID3D12FunctionParameterReflection) {
    METHOD(HRESULT, GetDesc)(void *self, void *desc);
};

typedef struct D3DFunctionDesc {
    uint32_t version;
    const char *creator;
    uint32_t flags, constant_buffers, bound_resources;
    D3DCounts counts;
    uint32_t moves, conditional_moves, conversions, bitwise, feature_level;
    uint64_t required_features;
    const char *name;
    int32_t parameter_count;
    BOOL has_return, has_level_9_vertex_shader, has_level_9_pixel_shader;
} D3DFunctionDesc;

INTERFACE(ID3D12FunctionReflection) {
    METHOD(HRESULT, GetDesc)(void *self, D3DFunctionDesc *desc);
    METHOD(ID3D12ShaderReflectionConstantBuffer *, GetConstantBufferByIndex)
    (void *self, uint32_t index);
    METHOD(ID3D12ShaderReflectionConstantBuffer *, GetConstantBufferByName)
    (void *self, const char *name);
    METHOD(HRESULT, GetResourceBindingDesc)(void *self, uint32_t index, D3DBindDesc *desc);
    METHOD(ID3D12ShaderReflectionVariable *, GetVariableByName)(void *self, const char *name);
    METHOD(HRESULT, GetResourceBindingDescByName)(void *self, const char *name, D3DBindDesc *desc);
    METHOD(ID3D12FunctionParameterReflection *, GetFunctionParameter)(void *self, int index);
};

typedef struct D3DLibraryDesc {
    const char *creator;
    uint32_t flags, function_count;
} D3DLibraryDesc;

DEFINE_GUID(IID_ID3D12LibraryReflection, 0x8E349D19, 0x54DB, 0x4A56, 0x9DC9, 0x119D87BDB804);
INTERFACE(ID3D12LibraryReflection) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, GetDesc)(void *self, D3DLibraryDesc *desc);
    METHOD(ID3D12FunctionReflection *, GetFunctionByIndex)(void *self, int index);
};

#endif

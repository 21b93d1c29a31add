// Asks the stand-in's reflection for all that it knows of some bytes.
#include "direct3d_reflection.h"

#include "reflection.h"
#include "reflection_interfaces.h"

#include <stdlib.h>
#include <string.h>

#define CALL(object, Method, ...) (object)->methods->Method(object, __VA_ARGS__)

static void require(bool holds) {
    if (!holds)
        abort();
}

// Makes the sanitizer look at every byte.
static void read_name(const char *name) {
    require(!name || strlen(name) < INT32_MAX);
}

static void walk_type(ID3D12ShaderReflectionType *type) {
    D3DTypeDesc desc;
    require(CALL(type, GetDesc, &desc) == S_OK);
    read_name(desc.name);
    for (uint32_t i = 0; i < desc.members; i++) {
        read_name(CALL(type, GetMemberTypeName, i));
        walk_type(CALL(type, GetMemberTypeByIndex, i));
    }
}

static void walk_buffer(ID3D12ShaderReflectionConstantBuffer *buffer) {
    D3DBufferDesc desc;
    require(CALL(buffer, GetDesc, &desc) == S_OK);
    read_name(desc.name);
    for (uint32_t i = 0; i < desc.variables; i++) {
        ID3D12ShaderReflectionVariable *variable = CALL(buffer, GetVariableByIndex, i);
        D3DVariableDesc variable_desc;
        require(CALL(variable, GetDesc, &variable_desc) == S_OK);
        read_name(variable_desc.name);
        walk_type(variable->methods->GetType(variable));
    }
}

static void walk_shader(ID3D12ShaderReflection *shader) {
    D3DShaderDesc desc;
    D3DBindDesc binding;
    D3DParameterDesc parameter;
    require(CALL(shader, GetDesc, &desc) == S_OK);
    read_name(desc.creator);
    for (uint32_t i = 0; i < desc.constant_buffers; i++)
        walk_buffer(CALL(shader, GetConstantBufferByIndex, i));
    for (uint32_t i = 0; CALL(shader, GetResourceBindingDesc, i, &binding) == S_OK; i++)
        read_name(binding.name);
    for (uint32_t i = 0; CALL(shader, GetInputParameterDesc, i, &parameter) == S_OK; i++)
        read_name(parameter.semantic_name);
    for (uint32_t i = 0; CALL(shader, GetOutputParameterDesc, i, &parameter) == S_OK; i++)
        read_name(parameter.semantic_name);
    for (uint32_t i = 0; CALL(shader, GetPatchConstantParameterDesc, i, &parameter) == S_OK; i++)
        read_name(parameter.semantic_name);
}

static void walk_library(ID3D12LibraryReflection *library) {
    D3DLibraryDesc whole;
    require(CALL(library, GetDesc, &whole) == S_OK);
    for (uint32_t i = 0; i < whole.function_count; i++) {
        ID3D12FunctionReflection *function = CALL(library, GetFunctionByIndex, (int)i);
        D3DFunctionDesc desc;
        D3DBindDesc binding;
        require(CALL(function, GetDesc, &desc) == S_OK);
        read_name(desc.name);
        for (uint32_t j = 0; j < desc.bound_resources; j++)
            require(CALL(function, GetResourceBindingDesc, j, &binding) == S_OK);
        if (desc.constant_buffers > 0) // functions share them, so all would take too long
            walk_buffer(CALL(function, GetConstantBufferByIndex, desc.constant_buffers - 1));
    }
}

void fuzz_direct3d_reflection(const char *data, size_t size) {
    void *object = NULL;
    if (reflection_create(NULL, data, size, &IID_ID3D12ShaderReflection, &object) == S_OK)
        walk_shader(object);
    else if (reflection_create(NULL, data, size, &IID_ID3D12LibraryReflection, &object) == S_OK)
        walk_library(object);
    if (object)
        ((IUnknown *)object)->methods->Release(object);
}

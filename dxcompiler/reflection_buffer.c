// ID3D12ShaderReflectionConstantBuffer, and its ID3D12ShaderReflectionVariable. A tbuffer and a
// structured buffer have one too.
#include "reflection_objects.h"

#include <string.h>

static const ReflectedVariable absent_variable;
static const ReflectedBuffer absent_buffer;

static ID3D12ShaderReflectionVariable *variable_interface(ReflectedVariable *variable) {
    return variable ? &variable->face : (ID3D12ShaderReflectionVariable *)&absent_variable.face;
}

ID3D12ShaderReflectionConstantBuffer *buffer_interface(ReflectedBuffer *buffer) {
    return buffer ? &buffer->face : (ID3D12ShaderReflectionConstantBuffer *)&absent_buffer.face;
}

// A variable's methods

static HRESULT STDCALL get_variable_desc(void *self, D3DVariableDesc *desc) {
    if (self == &absent_variable)
        return E_FAIL;
    if (!desc)
        return E_POINTER;
    *desc = ((ReflectedVariable *)self)->desc;
    return S_OK;
}

static ID3D12ShaderReflectionType *STDCALL get_type(void *self) {
    return self == &absent_variable ? absent_type() : &((ReflectedVariable *)self)->type.face;
}

static ID3D12ShaderReflectionConstantBuffer *STDCALL get_buffer(void *self) {
    return buffer_interface(((ReflectedVariable *)self)->buffer);
}

static uint32_t STDCALL get_interface_slot(void *self, uint32_t index) {
    (void)self, (void)index;
    return UINT32_MAX;
}

static const ID3D12ShaderReflectionVariableMethods variable_methods = {
    .GetDesc = get_variable_desc,
    .GetType = get_type,
    .GetBuffer = get_buffer,
    .GetInterfaceSlot = get_interface_slot,
};

static const ReflectedVariable absent_variable = {.face = {&variable_methods}};

// A buffer's methods

static HRESULT STDCALL get_buffer_desc(void *self, D3DBufferDesc *desc) {
    if (self == &absent_buffer)
        return E_FAIL;
    if (!desc)
        return E_POINTER;
    *desc = ((ReflectedBuffer *)self)->desc;
    return S_OK;
}

static ID3D12ShaderReflectionVariable *STDCALL get_variable(void *self, uint32_t index) {
    const ReflectedBuffer *buffer = self;
    return variable_interface(index < buffer->desc.variables ? &buffer->variables[index] : NULL);
}

static ReflectedVariable *variable_named(const ReflectedBuffer *buffer, const char *name) {
    for (uint32_t i = 0; name && i < buffer->desc.variables; i++)
        if (strcmp(buffer->variables[i].desc.name, name) == 0)
            return &buffer->variables[i];
    return NULL;
}

static ID3D12ShaderReflectionVariable *STDCALL get_named_variable(void *self, const char *name) {
    return variable_interface(variable_named(self, name));
}

static const ID3D12ShaderReflectionConstantBufferMethods buffer_methods = {
    .GetDesc = get_buffer_desc,
    .GetVariableByIndex = get_variable,
    .GetVariableByName = get_named_variable,
};

static const ReflectedBuffer absent_buffer = {.face = {&buffer_methods}};

// Of buffers with one name, it gives the last, and a structured one only if there is no other.
ID3D12ShaderReflectionConstantBuffer *find_buffer(const Reflection *reflection, const char *name) {
    ReflectedBuffer *found = NULL;
    for (uint32_t i = 0; name && i < reflection->buffer_count; i++) {
        ReflectedBuffer *buffer = &reflection->buffers[i];
        bool is_hidden = found && found->desc.type != D3D_CT_RESOURCE_BIND_INFO &&
                         buffer->desc.type == D3D_CT_RESOURCE_BIND_INFO;
        if (!is_hidden && strcmp(buffer->desc.name, name) == 0)
            found = buffer;
    }
    return buffer_interface(found);
}

ID3D12ShaderReflectionVariable *find_variable(const Reflection *reflection, const char *name) {
    ReflectedVariable *found = NULL;
    for (uint32_t i = 0; !found && i < reflection->buffer_count; i++)
        found = variable_named(&reflection->buffers[i], name);
    return variable_interface(found);
}

// Descriptions

static bool start_variables(Reflection *reflection, ReflectedBuffer *buffer, uint32_t count) {
    uint32_t no_slot = buffer->desc.type == D3D_CT_CBUFFER ? 0 : UINT32_MAX;
    buffer->desc.variables = count;
    buffer->variables = reflection_allocate(reflection, count, sizeof *buffer->variables);
    for (uint32_t i = 0; buffer->variables && i < count; i++)
        buffer->variables[i] =
            (ReflectedVariable){.face = {&variable_methods},
                                .desc = {.start_texture = no_slot, .start_sampler = no_slot},
                                .buffer = buffer};
    return buffer->variables != NULL;
}

static bool describe_constants(Reflection *reflection, const UmberResource *resource,
                               ReflectedBuffer *buffer) {
    bool is_tbuffer = resource->dxil_kind == KIND_TBUFFER;
    uint32_t count = 0, end = 0;
    while (resource->variables[count])
        count++;
    buffer->desc.type = is_tbuffer ? D3D_CT_TBUFFER : D3D_CT_CBUFFER;
    if (!start_variables(reflection, buffer, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const UmberMember *member = resource->variables[i];
        ReflectedVariable *variable = &buffer->variables[i];
        if (!reflect_type(reflection, member->type, &variable->type))
            return false;
        if (resource->array_rank > 0)
            variable->type.desc.elements = 1;
        variable->desc.name = member->full_name;
        variable->desc.start_offset = member->offset;
        variable->desc.size = variable->type.size;
        variable->desc.flags = member->is_used ? D3D_SVF_USED : 0;
        if (end < member->offset + variable->type.size)
            end = member->offset + variable->type.size;
    }
    buffer->desc.size = whole_registers(is_tbuffer ? end : resource->size);
    return true;
}

// An array's name is that of its first element.
static const char *element_name(Reflection *reflection, const UmberResource *resource) {
    static const char first[] = "[0]";
    if (resource->array_rank == 0)
        return resource->name;
    size_t length = strlen(resource->name), step = sizeof first - 1;
    char *name = reflection_allocate(reflection, length + step * resource->array_rank + 1, 1);
    if (!name)
        return NULL;
    memcpy(name, resource->name, length + 1);
    for (uint32_t i = 0; i < resource->array_rank; i++)
        memcpy(name + length + step * i, first, sizeof first);
    return name;
}

static bool describe_element(Reflection *reflection, const UmberResource *resource,
                             ReflectedBuffer *buffer) {
    const UmberType *element = resource->type->element;
    bool is_stripped = element->kind == UMBER_TYPE_OTHER && element->dxil_name[0] == '\0';
    buffer->desc.name = element_name(reflection, resource);
    buffer->desc.type = D3D_CT_RESOURCE_BIND_INFO;
    buffer->desc.size = resource->size;
    if (!buffer->desc.name || !start_variables(reflection, buffer, 1))
        return false;
    ReflectedVariable *variable = buffer->variables;
    variable->desc.name = "$Element";
    variable->desc.size = resource->size;
    variable->desc.flags = D3D_SVF_USED;
    return reflect_type(reflection, is_stripped ? NULL : element, &variable->type);
}

static bool has_buffer(const UmberResource *resource) {
    return resource->dxil_kind == KIND_CBUFFER || resource->dxil_kind == KIND_TBUFFER ||
           resource->dxil_kind == KIND_STRUCTURED_BUFFER;
}

bool reflect_buffers(Reflection *reflection) {
    const UmberDxil *dxil = reflection->dxil;
    reflection->buffers =
        reflection_allocate(reflection, dxil->resource_count, sizeof(ReflectedBuffer));
    if (!reflection->buffers)
        return false;
    // Unlike in the bindings, what can be written comes before what is only read.
    for (const char *letter = "but"; *letter; letter++) {
        for (size_t i = 0; i < dxil->resource_count; i++) {
            const UmberResource *resource = dxil->resources[i];
            if (resource->register_class != *letter || !has_buffer(resource))
                continue;
            ReflectedBuffer *buffer = &reflection->buffers[reflection->buffer_count++];
            *buffer = (ReflectedBuffer){.face = {&buffer_methods}, .desc.name = resource->name};
            reflection->resources[i].buffer = buffer;
            if (resource->dxil_kind == KIND_STRUCTURED_BUFFER
                    ? !describe_element(reflection, resource, buffer)
                    : !describe_constants(reflection, resource, buffer))
                return false;
        }
    }
    return true;
}

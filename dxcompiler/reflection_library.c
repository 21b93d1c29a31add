// ID3D12LibraryReflection, and its ID3D12FunctionReflection.
//
// By index, a function gives the resources that it uses. By name, it gives any of the library's.
#include "reflection_objects.h"

#include <stdlib.h>
#include <string.h>

typedef struct Function {
    ID3D12FunctionReflection face;
    const Reflection *library;
    const UmberDxilExport *source;
    ReflectedBuffer **buffers;
    uint32_t buffer_count;
} Function;

typedef struct Library {
    Reflection reflection;
    Function *functions; // in the order of their names
} Library;

// A function's methods

static const Function absent;

// DXIL does not describe parameters.
static HRESULT STDCALL get_parameter_desc(void *self, void *desc) {
    (void)self, (void)desc;
    return E_FAIL;
}

static ID3D12FunctionParameterReflection *STDCALL get_parameter(void *self, int index) {
    static const ID3D12FunctionParameterReflectionMethods methods = {get_parameter_desc};
    static const ID3D12FunctionParameterReflection parameter = {&methods};
    (void)self, (void)index;
    return (ID3D12FunctionParameterReflection *)&parameter;
}

static HRESULT STDCALL get_function_desc(void *self, D3DFunctionDesc *desc) {
    const Function *function = self;
    const UmberDxilExport *source = function->source;
    if (self == &absent)
        return E_FAIL;
    if (!desc)
        return E_POINTER;
    // Clients differ on the size of the flags at the end, and all read zeros in the padding.
    memset(desc, 0, sizeof *desc);
    desc->version = reflection_version(function->library->dxil, source->stage);
    desc->constant_buffers = function->buffer_count;
    desc->bound_resources = (uint32_t)source->resource_count;
    desc->required_features = reflection_requirements(source->features, source->entry_point);
    desc->name = source->name;
    return S_OK;
}

static ID3D12ShaderReflectionConstantBuffer *STDCALL get_buffer(void *self, uint32_t index) {
    const Function *function = self;
    return buffer_interface(index < function->buffer_count ? function->buffers[index] : NULL);
}

static ID3D12ShaderReflectionConstantBuffer *STDCALL get_named_buffer(void *self,
                                                                      const char *name) {
    return find_buffer(((const Function *)self)->library, name);
}

static ID3D12ShaderReflectionVariable *STDCALL get_named_variable(void *self, const char *name) {
    return find_variable(((const Function *)self)->library, name);
}

static HRESULT STDCALL get_resource(void *self, uint32_t index, D3DBindDesc *desc) {
    const Function *function = self;
    if (self == &absent)
        return E_FAIL;
    if (index >= function->source->resource_count)
        return E_INVALIDARG;
    return get_binding(function->library, function->source->resources[index], desc, sizeof *desc);
}

static HRESULT STDCALL get_named_resource(void *self, const char *name, D3DBindDesc *desc) {
    const Function *function = self;
    return self == &absent ? E_FAIL : find_binding(function->library, name, desc, sizeof *desc);
}

static const ID3D12FunctionReflectionMethods function_methods = {
    .GetDesc = get_function_desc,
    .GetConstantBufferByIndex = get_buffer,
    .GetConstantBufferByName = get_named_buffer,
    .GetResourceBindingDesc = get_resource,
    .GetVariableByName = get_named_variable,
    .GetResourceBindingDescByName = get_named_resource,
    .GetFunctionParameter = get_parameter,
};

static const Reflection empty_library = {.buffer_count = 0};
static const Function absent = {.face = {&function_methods}, .library = &empty_library};

// The library

static HRESULT STDCALL get_library_desc(void *self, D3DLibraryDesc *desc) {
    const Reflection *library = object_of(self);
    if (!desc)
        return E_POINTER;
    *desc = (D3DLibraryDesc){.function_count = (uint32_t)library->dxil->export_count};
    return S_OK;
}

static ID3D12FunctionReflection *STDCALL get_function(void *self, int index) {
    const Library *library = object_of(self);
    if (index < 0 || (size_t)index >= library->reflection.dxil->export_count)
        return (ID3D12FunctionReflection *)&absent.face;
    return &library->functions[index].face;
}

static const ID3D12LibraryReflectionMethods library_methods = {
    IUNKNOWN_METHODS,
    .GetDesc = get_library_desc,
    .GetFunctionByIndex = get_function,
};

static bool describe_function(Reflection *library, const UmberDxilExport *source, Function *made) {
    *made = (Function){.face = {&function_methods}, .library = library, .source = source};
    made->buffers = reflection_allocate(library, source->resource_count, sizeof(ReflectedBuffer *));
    for (size_t i = 0; made->buffers && i < source->resource_count; i++) {
        const UmberResource *resource = library->dxil->resources[source->resources[i]];
        ReflectedBuffer *buffer = library->resources[source->resources[i]].buffer;
        // Microsoft's library misses an array of structured buffers, whose name has grown a [0].
        if (buffer && (resource->array_rank == 0 || resource->dxil_kind != KIND_STRUCTURED_BUFFER))
            made->buffers[made->buffer_count++] = buffer;
    }
    return made->buffers != NULL;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Function *)a)->source->name, ((const Function *)b)->source->name);
}

void *library_reflection_create(Heap *heap, UmberResult *result) {
    static const Class class = {reflection_destroy,
                                {{&IID_ID3D12LibraryReflection, &library_methods}}};
    Library *library = reflection_start(heap, &class, sizeof *library, result);
    if (!library)
        return NULL;
    const UmberDxil *dxil = library->reflection.dxil;
    library->functions =
        reflection_allocate(&library->reflection, dxil->export_count, sizeof(Function));
    bool has_memory = library->functions != NULL;
    for (size_t i = 0; has_memory && i < dxil->export_count; i++)
        has_memory =
            describe_function(&library->reflection, dxil->exports[i], &library->functions[i]);
    if (!has_memory) {
        com_release(library);
        return NULL;
    }
    qsort(library->functions, dxil->export_count, sizeof(Function), compare_names);
    return library;
}

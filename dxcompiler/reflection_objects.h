// The objects of reflection, for the files that make them. They restate an UmberDxil in Direct3D's
// terms, with the oddities of Microsoft's library, since engines' tools were written against that.
//
// All are made at once and never change, so any thread may use them. Each starts with its
// interface. A lookup that finds nothing gives a constant object whose GetDesc fails.
#ifndef UMBER_DXCOMPILER_REFLECTION_OBJECTS_H
#define UMBER_DXCOMPILER_REFLECTION_OBJECTS_H

#include "object.h"
#include "reflection_interfaces.h"

typedef struct ReflectedType {
    ID3D12ShaderReflectionType face;
    D3DTypeDesc desc;
    const char *member_name;
    struct ReflectedType *members;
    uint32_t size; // in a constant buffer
    char numeric_name[sizeof "min16float4294967295x4294967295"];
} ReflectedType;

typedef struct ReflectedVariable {
    ID3D12ShaderReflectionVariable face;
    D3DVariableDesc desc;
    struct ReflectedBuffer *buffer;
    ReflectedType type;
} ReflectedVariable;

typedef struct ReflectedBuffer {
    ID3D12ShaderReflectionConstantBuffer face;
    D3DBufferDesc desc;
    ReflectedVariable *variables;
} ReflectedBuffer;

typedef struct ReflectedResource {
    D3DBindDesc desc;
    ReflectedBuffer *buffer; // null if it has no members
} ReflectedResource;

// What a shader's object and a library's both start with.
typedef struct Reflection {
    Object object;
    UmberResult *result; // owns `dxil`, and so most names
    const UmberDxil *dxil;
    union Allocation *allocations;
    ReflectedResource *resources; // as in `dxil`
    ReflectedBuffer *buffers;
    uint32_t buffer_count;
} Reflection;

// Zeros that last as long as the object. Returns null when there is no memory.
void *reflection_allocate(Reflection *reflection, size_t count, size_t size);
void reflection_destroy(void *object);
// An object that starts with a Reflection, or null. It takes the result, even if it fails.
void *reflection_start(Heap *heap, const Class *class, size_t size, UmberResult *result);
uint32_t reflection_version(const UmberDxil *dxil, UmberDxilStage stage);
// The entry point may be null.
uint64_t reflection_requirements(uint64_t features, const UmberDxilEntryPoint *entry);

// These return the object, as reflection_start does.
void *shader_reflection_create(Heap *heap, UmberResult *result, const Guid *id);
void *library_reflection_create(Heap *heap, UmberResult *result);

// These return false when there is no memory. A null type gives a description of zeros.
bool reflect_type(Reflection *reflection, const UmberType *type, ReflectedType *made);
bool reflect_buffers(Reflection *reflection);
void reflect_bindings(Reflection *reflection);

ID3D12ShaderReflectionType *absent_type(void);
// Null gives the absent buffer.
ID3D12ShaderReflectionConstantBuffer *buffer_interface(ReflectedBuffer *buffer);
// Lookups among all that a shader or a library has. The name may be null.
ID3D12ShaderReflectionConstantBuffer *find_buffer(const Reflection *reflection, const char *name);
ID3D12ShaderReflectionVariable *find_variable(const Reflection *reflection, const char *name);
// These two fill in the first `size` bytes of the description.
HRESULT get_binding(const Reflection *reflection, size_t index, D3DBindDesc *desc, size_t size);
HRESULT find_binding(const Reflection *reflection, const char *name, D3DBindDesc *desc,
                     size_t size);

// DXIL's numbers for the types of components, and for the kinds of resources.
typedef enum Component {
    COMPONENT_NONE,
    COMPONENT_BOOL,
    COMPONENT_I16,
    COMPONENT_U16,
    COMPONENT_I32,
    COMPONENT_U32,
    COMPONENT_I64,
    COMPONENT_U64,
    COMPONENT_F16,
    COMPONENT_F32,
    COMPONENT_F64,
    COMPONENT_SNORM_F16,
    COMPONENT_UNORM_F16,
    COMPONENT_SNORM_F32,
    COMPONENT_UNORM_F32,
    COMPONENT_SNORM_F64,
    COMPONENT_UNORM_F64,
    COMPONENT_COUNT
} Component;

typedef enum Kind {
    KIND_NONE,
    KIND_1D,
    KIND_2D,
    KIND_2D_MS,
    KIND_3D,
    KIND_CUBE,
    KIND_1D_ARRAY,
    KIND_2D_ARRAY,
    KIND_2D_MS_ARRAY,
    KIND_CUBE_ARRAY,
    KIND_TYPED_BUFFER,
    KIND_RAW_BUFFER,
    KIND_STRUCTURED_BUFFER,
    KIND_CBUFFER,
    KIND_SAMPLER,
    KIND_TBUFFER,
    KIND_ACCELERATION_STRUCTURE,
    KIND_FEEDBACK_2D,
    KIND_FEEDBACK_2D_ARRAY,
    KIND_COUNT
} Kind;

enum { REGISTER_BYTES = 16 };

static inline uint32_t whole_registers(uint32_t size) {
    return (size + REGISTER_BYTES - 1) / REGISTER_BYTES * REGISTER_BYTES;
}

#endif

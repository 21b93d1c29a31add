// Reads a shader or a library, and holds what the two kinds of object have in common.
#include "reflection.h"
#include "reflection_objects.h"

#include <string.h>

// The header of a block from reflection_allocate.
typedef union Allocation {
    union Allocation *next;
    max_align_t alignment;
} Allocation;

void *reflection_allocate(Reflection *reflection, size_t count, size_t size) {
    if (count > (SIZE_MAX - sizeof(Allocation)) / size)
        return NULL;
    Allocation *block = heap_allocate(reflection->object.heap, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->next = reflection->allocations;
    reflection->allocations = block;
    return memset(block + 1, 0, count * size);
}

void reflection_destroy(void *object) {
    Reflection *reflection = object;
    for (Allocation *block = reflection->allocations, *next; block; block = next) {
        next = block->next;
        heap_free(reflection->object.heap, block);
    }
    umber_result_destroy(reflection->result);
}

void *reflection_start(Heap *heap, const Class *class, size_t size, UmberResult *result) {
    Reflection *reflection = object_create(heap, class, size);
    if (!reflection) {
        umber_result_destroy(result);
        return NULL;
    }
    reflection->result = result;
    reflection->dxil = umber_result_dxil(result);
    reflection->resources = reflection_allocate(reflection, reflection->dxil->resource_count,
                                                sizeof(ReflectedResource));
    if (!reflection->resources || !reflect_buffers(reflection)) {
        com_release(reflection);
        return NULL;
    }
    reflect_bindings(reflection);
    return reflection;
}

uint32_t reflection_version(const UmberDxil *dxil, UmberDxilStage stage) {
    return (uint32_t)stage << 16 | dxil->shader_model.major << 4 | dxil->shader_model.minor;
}

uint64_t reflection_requirements(uint64_t features, const UmberDxilEntryPoint *entry) {
    const uint64_t early_depth = D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL;
    const uint64_t uses_derivatives = UINT64_C(1) << 40; // which asks nothing of a device
    return (features & ~early_depth & ~uses_derivatives) |
           (entry && entry->has_early_depth ? early_depth : 0);
}

HRESULT reflection_create(Heap *heap, const void *data, size_t size, const Guid *id,
                          void **object) {
    UmberResult *result = umber_read_dxil_reflection(heap_context(heap), data, size);
    const UmberDxil *dxil = umber_result_dxil(result);
    if (!dxil || !dxil->has_program) {
        HRESULT status = dxil ? DXC_E_MISSING_PART : status_of(result, E_INVALIDARG);
        umber_result_destroy(result);
        return status;
    }
    return object_hand_over(dxil->stage == UMBER_DXIL_LIBRARY
                                ? library_reflection_create(heap, result)
                                : shader_reflection_create(heap, result, id),
                            id, object);
}

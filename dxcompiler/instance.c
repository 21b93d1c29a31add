// The two exports, from which a client gets all else.
#include "classes.h"
#include "interfaces.h"
#include "object.h"

static const struct {
    const Guid *id;
    void *(*create)(Heap *heap);
} classes[] = {
    {&CLSID_DxcCompiler, compiler_create},
    {&CLSID_DxcCompilerArgs, compiler_arguments_create},
    {&CLSID_DxcContainerBuilder, container_builder_create},
    {&CLSID_DxcContainerReflection, container_reflection_create},
    {&CLSID_DxcPdbUtils, pdb_utils_create},
    {&CLSID_DxcUtils, utils_create},
    {&CLSID_DxcValidator, validator_create},
};

static HRESULT create_in(Heap *heap, const Guid *class_id, const Guid *id, void **object) {
    for (size_t i = 0; class_id && i < sizeof classes / sizeof *classes; i++)
        if (guid_equal(class_id, classes[i].id))
            return object_hand_over(classes[i].create(heap), id, object);
    return REGDB_E_CLASSNOTREG;
}

CreateInstance DxcCreateInstance;
CreateInstance2 DxcCreateInstance2;

HRESULT STDCALL DxcCreateInstance2(IMalloc *allocator, const Guid *class_id, const Guid *id,
                                   void **object) {
    if (!object)
        return E_POINTER;
    *object = NULL;
    Heap *heap = allocator ? heap_create(allocator) : NULL;
    if (allocator && !heap)
        return E_OUTOFMEMORY;
    HRESULT status = create_in(heap, class_id, id, object);
    heap_release(heap);
    return status;
}

// It does not call the other export, which another library of this name could stand in for.
HRESULT STDCALL DxcCreateInstance(const Guid *class_id, const Guid *id, void **object) {
    if (!object)
        return E_POINTER;
    *object = NULL;
    return create_in(NULL, class_id, id, object);
}

// IUnknown, once for all classes.
#include "object.h"

#include <string.h>

bool guid_equal(const Guid *a, const Guid *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

void *object_create(Heap *heap, const Class *class, size_t size) {
    Object *object = heap_allocate(heap, size);
    if (!object)
        return NULL;
    memset(object, 0, size);
    for (size_t i = 0; i < MAX_INTERFACES; i++)
        object->faces[i] = (Face){class->interfaces[i].methods, object};
    object->class = class;
    object->heap = heap_retain(heap);
    atomic_init(&object->references, 1);
    return object;
}

// Interfaces that extend one another have one address, as they would in C++.
static Face *find_face(Object *object, const Guid *id) {
    if (guid_equal(id, &IID_IUnknown))
        return object->faces;
    for (size_t i = 0; i < MAX_INTERFACES && object->class->interfaces[i].id; i++) {
        if (!guid_equal(id, object->class->interfaces[i].id))
            continue;
        Face *face = object->faces;
        while (face->methods != object->faces[i].methods)
            face++;
        return face;
    }
    return NULL;
}

HRESULT STDCALL object_query(void *self, const Guid *id, void **result) {
    if (!result)
        return E_POINTER;
    *result = id ? find_face(object_of(self), id) : NULL;
    if (!*result)
        return E_NOINTERFACE;
    object_add_reference(self);
    return S_OK;
}

ULONG STDCALL object_add_reference(void *self) {
    Object *object = object_of(self);
    return atomic_fetch_add(&object->references, 1) + 1;
}

ULONG STDCALL object_release(void *self) {
    Object *object = object_of(self);
    ULONG left = atomic_fetch_sub(&object->references, 1) - 1;
    if (left > 0)
        return left;
    Heap *heap = object->heap;
    if (object->class->destroy)
        object->class->destroy(object);
    heap_free(heap, object);
    heap_release(heap);
    return 0;
}

HRESULT object_hand_over(void *object, const Guid *id, void **result) {
    if (!object) {
        *result = NULL;
        return E_OUTOFMEMORY;
    }
    HRESULT status = object_query(object, id, result);
    object_release(object);
    return status;
}

void *com_retain(void *any) {
    if (any)
        ((IUnknown *)any)->methods->AddRef(any);
    return any;
}

void com_release(void *any) {
    if (any)
        ((IUnknown *)any)->methods->Release(any);
}

HRESULT status_of(const UmberResult *result, HRESULT refused) {
    switch (umber_result_status(result)) {
    case UMBER_OK:
        return S_OK;
    case UMBER_BAD_ARGUMENTS:
        return E_INVALIDARG;
    case UMBER_OUT_OF_MEMORY:
        return E_OUTOFMEMORY;
    default:
        return refused;
    }
}

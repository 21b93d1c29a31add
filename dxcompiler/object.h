// What every object has: its interfaces, its count of references, and its heap.
//
// A class is a struct that starts with an Object, and a Class that lists its interfaces. All share
// one IUnknown. A method finds its struct with object_of(self).
#ifndef UMBER_DXCOMPILER_OBJECT_H
#define UMBER_DXCOMPILER_OBJECT_H

#include "heap.h"

#include <stdatomic.h>

enum { MAX_INTERFACES = 6 };

typedef struct Object Object;

typedef struct Class {
    void (*destroy)(void *object); // releases what it holds; may be null
    struct {
        const Guid *id;
        const void *methods;
    } interfaces[MAX_INTERFACES];
} Class;

// What a client's pointer points to.
typedef struct Face {
    const void *methods;
    Object *object;
} Face;

// The first face is at the start, so a pointer to an object is one to its first interface too.
struct Object {
    Face faces[MAX_INTERFACES];
    const Class *class;
    Heap *heap;
    atomic_ulong references;
};

// `size` bytes, zero after the Object, with one reference. Returns null when there is no memory.
void *object_create(Heap *heap, const Class *class, size_t size);

static inline void *object_of(void *self) {
    return ((Face *)self)->object;
}

static inline Heap *heap_of(void *self) {
    return ((Face *)self)->object->heap;
}

// Trades the caller's reference for the interface `id`. A null object gives E_OUTOFMEMORY.
HRESULT object_hand_over(void *object, const Guid *id, void **result);

HRESULT STDCALL object_query(void *self, const Guid *id, void **result);
ULONG STDCALL object_add_reference(void *self);
ULONG STDCALL object_release(void *self);
// The start of a table's initialiser.
#define IUNKNOWN_METHODS \
    .QueryInterface = object_query, .AddRef = object_add_reference, .Release = object_release

// These take any interface, ours or a client's, or null.
void *com_retain(void *any);
void com_release(void *any);

bool guid_equal(const Guid *a, const Guid *b);

// The status of a call to umber, with `refused` for UMBER_REFUSED.
HRESULT status_of(const UmberResult *result, HRESULT refused);

#endif

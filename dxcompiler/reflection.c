// Direct3D 12's reflection, which is not implemented.
#include "reflection.h"

HRESULT reflection_create(Heap *heap, const void *data, size_t size, const Guid *id,
                          void **object) {
    (void)heap, (void)data, (void)size, (void)id, (void)object;
    return E_NOTIMPL;
}

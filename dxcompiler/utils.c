// IDxcUtils.
#include "blob.h"
#include "classes.h"
#include "reflection.h"

static HRESULT STDCALL create_reflection(void *self, const DxcBuffer *shader, const Guid *id,
                                         void **reflection) {
    if (!shader || !shader->data || !id || !reflection)
        return E_INVALIDARG;
    *reflection = NULL;
    return reflection_create(heap_of(self), shader->data, shader->size, id, reflection);
}

static const IDxcUtilsMethods methods = {IUNKNOWN_METHODS, .CreateReflection = create_reflection};

void *utils_create(Heap *heap) {
    static const Class class = {NULL, {{&IID_IDxcUtils, &methods}}};
    return object_create(heap, &class, sizeof(Object));
}

// IDxcContainerReflection.
#include "classes.h"
#include "container.h"
#include "reflection.h"

typedef struct Reader {
    Object object;
    IDxcBlob *blob;
    Container container;
} Reader;

static void unload(void *object) {
    Reader *reader = object;
    container_close(&reader->container);
    com_release(reader->blob);
    reader->blob = NULL;
}

// A failure keeps what was loaded before, and a null blob drops it.
static HRESULT STDCALL load(void *self, IDxcBlob *blob) {
    Reader *reader = object_of(self);
    Container container = {0};
    HRESULT status = blob ? container_open(heap_of(self), blob_bytes(blob), &container) : S_OK;
    if (status < 0)
        return status;
    com_retain(blob);
    unload(reader);
    reader->blob = blob;
    reader->container = container;
    return S_OK;
}

static HRESULT check_call(const Reader *reader, const void *output) {
    return !output ? E_POINTER : reader->blob ? S_OK : E_NOT_VALID_STATE;
}

static HRESULT find_part(const Reader *reader, uint32_t index, const void *output,
                         const UmberDxilPart **part) {
    HRESULT status = check_call(reader, output);
    *part = umber_result_part(reader->container.parts, index);
    return status < 0 ? status : *part ? S_OK : E_BOUNDS;
}

static HRESULT STDCALL get_count(void *self, uint32_t *count) {
    const Reader *reader = object_of(self);
    if (count)
        *count = reader->container.part_count;
    return check_call(reader, count);
}

static HRESULT STDCALL get_kind(void *self, uint32_t index, uint32_t *kind) {
    const UmberDxilPart *part;
    HRESULT status = find_part(object_of(self), index, kind, &part);
    if (status == S_OK)
        *kind = container_kind(part->tag);
    return status;
}

static HRESULT STDCALL get_content(void *self, uint32_t index, IDxcBlob **content) {
    const Reader *reader = object_of(self);
    const UmberDxilPart *part;
    HRESULT status = find_part(reader, index, content, &part);
    if (content)
        *content = NULL;
    if (status < 0)
        return status;
    DxcBuffer bytes = {part->data, part->size, NO_CODE_PAGE};
    return blob_hand_over(reader->container.is_from_pdb
                              ? blob_copy(heap_of(self), bytes.data, bytes.size, NO_CODE_PAGE)
                              : blob_borrow(heap_of(self), bytes, reader->blob),
                          content);
}

static HRESULT STDCALL find_kind(void *self, uint32_t kind, uint32_t *index) {
    const Reader *reader = object_of(self);
    HRESULT status = check_call(reader, index);
    if (status < 0)
        return status;
    uint32_t found = container_find(&reader->container, kind);
    *index = found < reader->container.part_count ? found : 0;
    return found < reader->container.part_count ? S_OK : E_NOT_FOUND;
}

// Each part that has a module gives the same: the best that the container has.
static HRESULT STDCALL get_reflection(void *self, uint32_t index, const Guid *id,
                                      void **reflection) {
    const Reader *reader = object_of(self);
    const UmberDxilPart *part;
    HRESULT status = find_part(reader, index, reflection, &part);
    if (reflection)
        *reflection = NULL;
    if (status < 0)
        return status;
    uint32_t kind = container_kind(part->tag);
    if (kind != container_kind("DXIL") && kind != container_kind("STAT") &&
        kind != container_kind("ILDB"))
        return E_NOTIMPL;
    DxcBuffer bytes = reader->container.bytes;
    return id ? reflection_create(heap_of(self), bytes.data, bytes.size, id, reflection)
              : E_INVALIDARG;
}

static const IDxcContainerReflectionMethods methods = {
    IUNKNOWN_METHODS,
    .Load = load,
    .GetPartCount = get_count,
    .GetPartKind = get_kind,
    .GetPartContent = get_content,
    .FindFirstPartKind = find_kind,
    .GetPartReflection = get_reflection,
};

void *container_reflection_create(Heap *heap) {
    static const Class class = {unload, {{&IID_IDxcContainerReflection, &methods}}};
    return object_create(heap, &class, sizeof(Reader));
}

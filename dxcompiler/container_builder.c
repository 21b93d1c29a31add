// IDxcContainerBuilder, which adds and removes the parts that do not follow from the program.
#include "classes.h"
#include "container.h"
#include "result.h"

// In the order in which they are added. Private data is last, since its size may be odd.
static const char editable[][5] = {"ILDB", "ILDN", "STAT", "RTS0", "PRIV"};
enum { EDITABLE_COUNT = sizeof editable / sizeof *editable, ROOT_SIGNATURE = 3, PRIVATE_DATA = 4 };

typedef struct Builder {
    Object object;
    IDxcBlob *blob;
    Container container;
    struct {
        bool is_removed; // the container's own
        IDxcBlob *added;
    } edits[EDITABLE_COUNT];
} Builder;

// EDITABLE_COUNT for any other kind.
static size_t editable_index(uint32_t kind) {
    size_t index = 0;
    while (index < EDITABLE_COUNT && container_kind(editable[index]) != kind)
        index++;
    return index;
}

static bool has_part(const Builder *builder, size_t index) {
    const Container *container = &builder->container;
    return builder->edits[index].added ||
           (!builder->edits[index].is_removed &&
            container_find(container, container_kind(editable[index])) < container->part_count);
}

static HRESULT STDCALL load(void *self, IDxcBlob *blob) {
    Builder *builder = object_of(self);
    if (!blob || builder->blob)
        return E_INVALIDARG;
    HRESULT status = container_open(heap_of(self), blob_bytes(blob), &builder->container);
    if (status == S_OK)
        builder->blob = com_retain(blob);
    return status;
}

static HRESULT STDCALL add_part(void *self, uint32_t kind, IDxcBlob *content) {
    Builder *builder = object_of(self);
    size_t index = editable_index(kind);
    if (!content || index == EDITABLE_COUNT)
        return E_INVALIDARG;
    if (has_part(builder, index))
        return DXC_E_DUPLICATE_PART;
    builder->edits[index].added = com_retain(content);
    builder->edits[index].is_removed = true;
    return S_OK;
}

static HRESULT STDCALL remove_part(void *self, uint32_t kind) {
    Builder *builder = object_of(self);
    size_t index = editable_index(kind);
    if (index == EDITABLE_COUNT)
        return E_INVALIDARG;
    if (!has_part(builder, index))
        return DXC_E_MISSING_PART;
    com_release(builder->edits[index].added);
    builder->edits[index].added = NULL;
    builder->edits[index].is_removed = true;
    return S_OK;
}

// Returns the count. `added` is room for the new parts.
static size_t list_parts(const Builder *builder, UmberDxilPart *added, const UmberDxilPart **list) {
    const UmberDxilPart *private_data = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < builder->container.part_count; i++) {
        const UmberDxilPart *part = umber_result_part(builder->container.parts, i);
        size_t index = editable_index(container_kind(part->tag));
        if (index < EDITABLE_COUNT && builder->edits[index].is_removed)
            continue;
        if (index == PRIVATE_DATA && !private_data)
            private_data = part;
        else
            list[count++] = part;
    }
    for (size_t i = 0; i < EDITABLE_COUNT; i++) {
        if (!builder->edits[i].added)
            continue;
        DxcBuffer bytes = blob_bytes(builder->edits[i].added);
        added[i] = (UmberDxilPart){editable[i], bytes.data, bytes.size};
        list[count++] = &added[i];
    }
    if (private_data)
        list[count++] = private_data;
    return count;
}

static UmberResult *join(const Builder *builder) {
    Heap *heap = builder->object.heap;
    UmberDxilPart added[EDITABLE_COUNT];
    const UmberDxilPart **list = heap_allocate(
        heap, (builder->container.part_count + (size_t)EDITABLE_COUNT) * sizeof *list);
    UmberResult *joined =
        list ? umber_join_container(heap_context(heap), list, list_parts(builder, added, list))
             : NULL;
    heap_free(heap, list);
    return joined;
}

// The result is signed if the original was, and a new root signature fits the shader.
static HRESULT STDCALL serialise(void *self, IDxcResult **out) {
    const Builder *builder = object_of(self);
    Heap *heap = heap_of(self);
    if (!out)
        return E_INVALIDARG;
    UmberResult *joined = join(builder), *verdict = joined;
    const UmberOutput *whole = umber_result_find_output(joined, UMBER_OUTPUT_OBJECT);
    if (whole && builder->edits[ROOT_SIGNATURE].added)
        verdict = umber_check_root_signature(heap_context(heap), whole->data, whole->size);
    Result *result = result_create(heap, verdict, DXC_E_INCORRECT_ROOT_SIGNATURE);
    if (result && whole) {
        IDxcBlob *blob = blob_copy(heap, whole->data, whole->size, NO_CODE_PAGE);
        DxcBuffer original = builder->container.bytes;
        if (blob && result->status == S_OK &&
            umber_container_is_signed(original.data, original.size))
            umber_sign_container((void *)blob_bytes(blob).data, whole->size);
        result->primary = DXC_OUT_OBJECT;
        result_set(result, DXC_OUT_OBJECT, blob, NULL);
    }
    if (verdict != joined)
        umber_result_destroy(verdict);
    umber_result_destroy(joined);
    return result_hand_over(result, &IID_IDxcResult, (void **)out);
}

static void destroy(void *object) {
    Builder *builder = object;
    for (size_t i = 0; i < EDITABLE_COUNT; i++)
        com_release(builder->edits[i].added);
    container_close(&builder->container);
    com_release(builder->blob);
}

static const IDxcContainerBuilderMethods methods = {
    IUNKNOWN_METHODS,
    .Load = load,
    .AddPart = add_part,
    .RemovePart = remove_part,
    .SerializeContainer = serialise,
};

void *container_builder_create(Heap *heap) {
    static const Class class = {destroy, {{&IID_IDxcContainerBuilder, &methods}}};
    return object_create(heap, &class, sizeof(Builder));
}

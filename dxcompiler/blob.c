// IDxcBlob, IDxcBlobEncoding, IDxcBlobUtf8 and IDxcBlobWide.
#include "blob.h"

#include "text.h"

#include <string.h>

typedef struct Blob {
    Object object;
    DxcBuffer bytes;
    void *owner;        // the interface that keeps borrowed bytes alive
    IMalloc *allocator; // frees adopted bytes
    void *storage;      // holds bytes of its own, from its heap
} Blob;

static void destroy(void *object) {
    Blob *blob = object;
    if (blob->allocator)
        blob->allocator->methods->Free(blob->allocator, (void *)blob->bytes.data);
    com_release(blob->allocator);
    com_release(blob->owner);
    heap_free(blob->object.heap, blob->storage);
}

static DxcBuffer bytes_of(void *self) {
    return ((Blob *)object_of(self))->bytes;
}

static void *STDCALL get_pointer(void *self) {
    return (void *)bytes_of(self).data;
}

static size_t STDCALL get_size(void *self) {
    return bytes_of(self).size;
}

static HRESULT STDCALL get_encoding(void *self, BOOL *is_known, uint32_t *code_page) {
    if (!is_known || !code_page)
        return E_POINTER;
    *is_known = bytes_of(self).code_page != NO_CODE_PAGE;
    *code_page = *is_known ? bytes_of(self).code_page : CODE_PAGE_ANSI;
    return S_OK;
}

static const void *STDCALL get_string(void *self) {
    return bytes_of(self).size > 0 ? bytes_of(self).data : L"";
}

static size_t STDCALL get_length(void *self) {
    DxcBuffer text = bytes_of(self);
    return text.size > 0 ? text.size / text_unit_size(text.code_page) - 1 : 0;
}

static const IDxcBlobMethods methods = {
    IUNKNOWN_METHODS,
    .GetBufferPointer = get_pointer,
    .GetBufferSize = get_size,
    .GetEncoding = get_encoding,
    .GetStringPointer = get_string,
    .GetStringLength = get_length,
};

// clang-format off
static const Class
    bytes_class = {destroy, {{&IID_IDxcBlob, &methods}, {&IID_IDxcBlobEncoding, &methods}}},
    utf8_class = {destroy, {{&IID_IDxcBlob, &methods}, {&IID_IDxcBlobEncoding, &methods},
                            {&IID_IDxcBlobUtf8, &methods}}},
    wide_class = {destroy, {{&IID_IDxcBlob, &methods}, {&IID_IDxcBlobEncoding, &methods},
                            {&IID_IDxcBlobWide, &methods}}};
// clang-format on

static Blob *wrap(Heap *heap, DxcBuffer bytes) {
    bool is_string = (bytes.code_page == CODE_PAGE_UTF8 || bytes.code_page == CODE_PAGE_WIDE) &&
                     (bytes.size == 0 || text_ends_in_null(bytes));
    const Class *class = !is_string                          ? &bytes_class
                         : bytes.code_page == CODE_PAGE_UTF8 ? &utf8_class
                                                             : &wide_class;
    Blob *blob = object_create(heap, class, sizeof *blob);
    if (blob)
        blob->bytes = bytes;
    return blob;
}

void *blob_allocate(Heap *heap, size_t size) {
    char *storage = heap_allocate(heap, size + sizeof(wchar_t));
    if (storage)
        memset(storage + size, 0, sizeof(wchar_t));
    return storage;
}

IDxcBlob *blob_take(Heap *heap, void *storage, size_t size, uint32_t code_page) {
    Blob *blob = storage ? wrap(heap, (DxcBuffer){storage, size, code_page}) : NULL;
    if (blob)
        blob->storage = storage;
    else
        heap_free(heap, storage);
    return (IDxcBlob *)blob;
}

IDxcBlob *blob_copy(Heap *heap, const void *data, size_t size, uint32_t code_page) {
    void *storage = blob_allocate(heap, size);
    if (storage && size > 0)
        memcpy(storage, data, size);
    return blob_take(heap, storage, size, code_page);
}

IDxcBlob *blob_of_text(Heap *heap, DxcBuffer text, uint32_t code_page) {
    size_t size = text_convert(text, code_page, NULL);
    void *storage = blob_allocate(heap, size);
    if (storage)
        text_convert(text, code_page, storage);
    if (size > 0 && !text_ends_in_null(text))
        size += text_unit_size(code_page);
    return blob_take(heap, storage, size, code_page);
}

IDxcBlob *blob_borrow(Heap *heap, DxcBuffer bytes, void *owner) {
    Blob *blob = wrap(heap, bytes);
    if (blob)
        blob->owner = com_retain(owner);
    return (IDxcBlob *)blob;
}

IDxcBlob *blob_adopt(Heap *heap, DxcBuffer bytes, IMalloc *allocator) {
    Blob *blob = wrap(heap, bytes);
    if (blob)
        blob->allocator = com_retain(allocator);
    return (IDxcBlob *)blob;
}

HRESULT blob_hand_over(IDxcBlob *blob, IDxcBlob **result) {
    *result = blob;
    return blob ? S_OK : E_OUTOFMEMORY;
}

DxcBuffer blob_bytes(IDxcBlob *blob) {
    const void *data = blob->methods->GetBufferPointer(blob);
    return (DxcBuffer){data ? data : "", data ? blob->methods->GetBufferSize(blob) : 0,
                       CODE_PAGE_ANSI};
}

DxcBuffer blob_text(IDxcBlob *blob) {
    DxcBuffer text = blob_bytes(blob);
    void *found = NULL;
    if (blob->methods->QueryInterface(blob, &IID_IDxcBlobEncoding, &found) < 0 || !found)
        return text;
    IDxcBlob *encoded = found;
    uint32_t is_known = 0, code_page = CODE_PAGE_ANSI; // room for a BOOL of either size
    if (encoded->methods->GetEncoding(encoded, (BOOL *)&is_known, &code_page) >= 0 && is_known)
        text.code_page = code_page;
    com_release(encoded);
    return text;
}

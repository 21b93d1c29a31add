// IDxcUtils, and the older IDxcLibrary, whose methods are some of the same in another order.
#include "classes.h"
#include "container.h"
#include "files.h"
#include "reflection.h"
#include "stream.h"
#include "words.h"

static HRESULT STDCALL slice_blob(void *self, IDxcBlob *whole, uint32_t offset, uint32_t size,
                                  IDxcBlob **blob) {
    if (!whole || !blob)
        return E_POINTER;
    *blob = NULL;
    DxcBuffer bytes = blob_text(whole);
    if ((uint64_t)offset + size > bytes.size)
        return E_INVALIDARG;
    DxcBuffer slice = {(const char *)bytes.data + offset, size,
                       bytes.code_page == CODE_PAGE_ANSI ? NO_CODE_PAGE : bytes.code_page};
    return blob_hand_over(blob_borrow(heap_of(self), slice, whole), blob);
}

static HRESULT STDCALL pin_blob(void *self, const void *data, uint32_t size, uint32_t code_page,
                                IDxcBlob **blob) {
    if (!blob || (!data && size > 0))
        return E_POINTER;
    return blob_hand_over(blob_borrow(heap_of(self), (DxcBuffer){data, size, code_page}, NULL),
                          blob);
}

static HRESULT STDCALL adopt_blob(void *self, const void *data, IMalloc *owner, uint32_t size,
                                  uint32_t code_page, IDxcBlob **blob) {
    if (!blob || !data || !owner)
        return E_POINTER;
    return blob_hand_over(blob_adopt(heap_of(self), (DxcBuffer){data, size, code_page}, owner),
                          blob);
}

// A copy of text ends in a null, which its size counts.
static HRESULT STDCALL copy_blob(void *self, const void *data, uint32_t size, uint32_t code_page,
                                 IDxcBlob **blob) {
    if (!blob || (!data && size > 0))
        return E_POINTER;
    DxcBuffer text = {data, size, code_page};
    bool is_string = code_page == CODE_PAGE_UTF8 || code_page == CODE_PAGE_WIDE;
    return blob_hand_over(is_string ? blob_of_text(heap_of(self), text, code_page)
                                    : blob_copy(heap_of(self), data, size, code_page),
                          blob);
}

static HRESULT STDCALL load_file(void *self, const wchar_t *path, const uint32_t *code_page,
                                 IDxcBlob **blob) {
    return file_load(heap_of(self), path, code_page ? *code_page : NO_CODE_PAGE, blob);
}

static HRESULT STDCALL create_stream(void *self, IDxcBlob *blob, IStream **stream) {
    if (!blob || !stream)
        return E_POINTER;
    return object_hand_over(stream_create(heap_of(self), blob), &IID_IStream, (void **)stream);
}

static HRESULT STDCALL create_handler(void *self, IDxcIncludeHandler **handler) {
    if (!handler)
        return E_POINTER;
    return object_hand_over(file_handler_create(heap_of(self)), &IID_IDxcIncludeHandler,
                            (void **)handler);
}

static HRESULT convert(void *self, IDxcBlob *blob, uint32_t code_page, IDxcBlob **text) {
    if (!blob || !text)
        return E_POINTER;
    return blob_hand_over(
        blob_of_text(heap_of(self), text_without_mark(blob_text(blob)), code_page), text);
}

static HRESULT STDCALL convert_to_utf8(void *self, IDxcBlob *blob, IDxcBlob **text) {
    return convert(self, blob, CODE_PAGE_UTF8, text);
}

static HRESULT STDCALL convert_to_wide(void *self, IDxcBlob *blob, IDxcBlob **text) {
    return convert(self, blob, CODE_PAGE_WIDE, text);
}

static HRESULT STDCALL get_part(void *self, const DxcBuffer *shader, uint32_t kind, void **data,
                                uint32_t *size) {
    if (!shader || !data || !size)
        return E_INVALIDARG;
    Container container;
    HRESULT status = container_open(heap_of(self), *shader, &container);
    // The answer points into the caller's bytes, where a PDB's parts are not.
    const UmberDxilPart *part =
        container.is_from_pdb
            ? NULL
            : umber_result_part(container.parts, container_find(&container, kind));
    *data = part ? (void *)part->data : NULL;
    *size = part ? (uint32_t)part->size : 0;
    if (status == S_OK && !part)
        status = container.is_from_pdb ? E_INVALIDARG : DXC_E_MISSING_PART;
    container_close(&container);
    return status;
}

static HRESULT STDCALL create_reflection(void *self, const DxcBuffer *shader, const Guid *id,
                                         void **reflection) {
    if (!shader || !shader->data || !id || !reflection)
        return E_INVALIDARG;
    *reflection = NULL;
    Container container; // DXC_OUT_REFLECTION is none
    HRESULT status = container_open(heap_of(self), *shader, &container);
    DxcBuffer bytes = status == S_OK ? container.bytes : *shader;
    if (status != E_OUTOFMEMORY)
        status = reflection_create(heap_of(self), bytes.data, bytes.size, id, reflection);
    container_close(&container);
    return status;
}

static HRESULT STDCALL build_arguments(void *self, const wchar_t *name, const wchar_t *entry_point,
                                       const wchar_t *profile, const wchar_t **arguments,
                                       uint32_t argument_count, const DxcDefine *defines,
                                       uint32_t define_count, IDxcCompilerArgs **list) {
    Parameters parameters = {name,           entry_point, profile,     arguments,
                             argument_count, defines,     define_count};
    return list ? compiler_arguments_build(heap_of(self), &parameters, list) : E_POINTER;
}

// The hash is the digest alone.
static HRESULT STDCALL open_pdb(void *self, IDxcBlob *pdb, IDxcBlob **hash, IDxcBlob **contents) {
    enum { FLAGS_SIZE = 4 };
    Heap *heap = heap_of(self);
    if (!pdb || !contents)
        return E_POINTER;
    *contents = NULL;
    if (hash)
        *hash = NULL;
    Container container;
    HRESULT status = container_open(heap, blob_bytes(pdb), &container);
    const UmberOutput *known = umber_result_find_output(container.parts, UMBER_OUTPUT_HASH);
    if (status == S_OK && !known)
        status = E_INVALIDARG;
    if (status == S_OK)
        status = blob_hand_over(
            blob_copy(heap, container.bytes.data, container.bytes.size, NO_CODE_PAGE), contents);
    if (status == S_OK && hash)
        status = blob_hand_over(blob_copy(heap, (const char *)known->data + FLAGS_SIZE,
                                          known->size - FLAGS_SIZE, NO_CODE_PAGE),
                                hash);
    if (status < 0) {
        com_release(*contents);
        *contents = NULL;
    }
    container_close(&container);
    return status;
}

// Microsoft's library lacks this too; DxcCreateInstance2 takes an allocator.
static HRESULT STDCALL set_allocator(void *self, IMalloc *allocator) {
    (void)self, (void)allocator;
    return E_NOTIMPL;
}

static const IDxcUtilsMethods methods = {
    IUNKNOWN_METHODS,
    .CreateBlobFromBlob = slice_blob,
    .CreateBlobFromPinned = pin_blob,
    .MoveToBlob = adopt_blob,
    .CreateBlob = copy_blob,
    .LoadFile = load_file,
    .CreateReadOnlyStreamFromBlob = create_stream,
    .CreateDefaultIncludeHandler = create_handler,
    .GetBlobAsUtf8 = convert_to_utf8,
    .GetBlobAsWide = convert_to_wide,
    .GetDxilContainerPart = get_part,
    .CreateReflection = create_reflection,
    .BuildArguments = build_arguments,
    .GetPDBContents = open_pdb,
};

static const IDxcLibraryMethods older_methods = {
    IUNKNOWN_METHODS,
    .SetMalloc = set_allocator,
    .CreateBlobFromBlob = slice_blob,
    .CreateBlobFromFile = load_file,
    .CreateBlobWithEncodingFromPinned = pin_blob,
    .CreateBlobWithEncodingOnHeapCopy = copy_blob,
    .CreateBlobWithEncodingOnMalloc = adopt_blob,
    .CreateIncludeHandler = create_handler,
    .CreateStreamFromBlobReadOnly = create_stream,
    .GetBlobAsUtf8 = convert_to_utf8,
    .GetBlobAsWide = convert_to_wide,
};

void *utils_create(Heap *heap) {
    static const Class class = {NULL,
                                {{&IID_IDxcUtils, &methods}, {&IID_IDxcLibrary, &older_methods}}};
    return object_create(heap, &class, sizeof(Object));
}

// Loading a file, and the default IDxcIncludeHandler.
#include "files.h"

#include "system.h"
#include "text.h"

#include <errno.h>

static HRESULT read_whole(Heap *heap, FILE *file, size_t size, uint32_t code_page,
                          IDxcBlob **blob) {
    void *storage = blob_allocate(heap, size);
    if (!storage)
        return E_OUTOFMEMORY;
    setvbuf(file, NULL, _IONBF, 0);
    if (fread(storage, 1, size, file) == size)
        return blob_hand_over(blob_take(heap, storage, size, code_page), blob);
    heap_free(heap, storage);
    return E_FAIL;
}

HRESULT file_load(Heap *heap, const wchar_t *path, uint32_t code_page, IDxcBlob **blob) {
    if (!path || !blob)
        return E_POINTER;
    *blob = NULL;
    char *narrow_path = text_copy(heap, text_of_wide(path), CODE_PAGE_UTF8);
    if (!narrow_path)
        return E_OUTOFMEMORY;
    unsigned long long size;
    FILE *file = system_open_file(path, narrow_path, &size);
    HRESULT status = !file               ? (errno == EACCES ? E_ACCESSDENIED : E_FILE_NOT_FOUND)
                     : size >= INT32_MAX ? E_OUTOFMEMORY
                                         : read_whole(heap, file, (size_t)size, code_page, blob);
    if (file)
        fclose(file);
    heap_free(heap, narrow_path);
    return status;
}

static HRESULT STDCALL load_source(void *self, const wchar_t *path, IDxcBlob **source) {
    return file_load(heap_of(self), path, NO_CODE_PAGE, source);
}

void *file_handler_create(Heap *heap) {
    static const IDxcIncludeHandlerMethods methods = {IUNKNOWN_METHODS, .LoadSource = load_source};
    static const Class class = {NULL, {{&IID_IDxcIncludeHandler, &methods}}};
    return object_create(heap, &class, sizeof(Object));
}

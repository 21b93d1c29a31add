// The client's side of IDxcIncludeHandler and IDxcBlob.
#include "handler.h"

#include <stdlib.h>
#include <string.h>

typedef struct PlainBlob {
    IDxcBlob interface;
    ULONG references;
    void *data;
    size_t size;
} PlainBlob;

atomic_long plain_blobs_alive;

static HRESULT STDCALL query_blob(void *self, const Guid *id, void **object) {
    (void)self, (void)id;
    *object = NULL;
    return E_NOINTERFACE;
}

static ULONG STDCALL retain_blob(void *self) {
    return ++((PlainBlob *)self)->references;
}

static ULONG STDCALL release_blob(void *self) {
    PlainBlob *blob = self;
    if (--blob->references > 0)
        return blob->references;
    for (size_t i = 0; blob->data && i < blob->size; i++)
        ((volatile char *)blob->data)[i] = '@';
    free(blob->data);
    free(blob);
    plain_blobs_alive--;
    return 0;
}

static void *STDCALL get_pointer(void *self) {
    return ((PlainBlob *)self)->data;
}

static size_t STDCALL get_size(void *self) {
    return ((PlainBlob *)self)->size;
}

IDxcBlob *plain_blob(const void *data, size_t size) {
    static const IDxcBlobMethods methods = {.QueryInterface = query_blob,
                                            .AddRef = retain_blob,
                                            .Release = release_blob,
                                            .GetBufferPointer = get_pointer,
                                            .GetBufferSize = get_size};
    PlainBlob *blob = malloc(sizeof *blob);
    void *copy = data ? malloc(size > 0 ? size : 1) : NULL;
    CHECK(blob && (copy || !data));
    *blob = (PlainBlob){{&methods}, 1, data ? memcpy(copy, data, size) : NULL, size};
    plain_blobs_alive++;
    return &blob->interface;
}

static HRESULT STDCALL query_handler(void *self, const Guid *id, void **object) {
    (void)self, (void)id, (void)object;
    fail(__FILE__, __LINE__, "the handler was queried");
}

static ULONG STDCALL count_handler(void *self) {
    (void)self;
    fail(__FILE__, __LINE__, "the handler was counted");
}

static HRESULT STDCALL load_source(void *self, const wchar_t *wide_path, IDxcBlob **source) {
    Handler *handler = self;
    char *path = handler->asked + strlen(handler->asked), *end = path;
    for (; *wide_path; wide_path++) {
        CHECK(end + 2 < handler->asked + sizeof handler->asked);
#ifdef _WIN32
        CHECK(*wide_path != '/');
        *end++ = *wide_path == '\\' ? '/' : (char)*wide_path;
#else
        *end++ = (char)*wide_path;
#endif
    }
    *end = '\0';
    size_t i = 0;
    while (i < MAX_FILES && !(handler->files[i].path && strcmp(handler->files[i].path, path) == 0))
        i++;
    memcpy(end, " ", 2);
    if (i == MAX_FILES)
        return handler->otherwise ? handler->otherwise(source) : E_FAIL;
    *source = plain_blob(handler->files[i].text, strlen(handler->files[i].text));
    return S_OK;
}

const IDxcIncludeHandlerMethods handler_methods = {query_handler, count_handler, count_handler,
                                                   load_source};

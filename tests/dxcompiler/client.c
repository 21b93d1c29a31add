// The frame of each test: loads the library, runs the tests, and looks for leaks.
#include "client.h"

#include "platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CreateInstance *create_instance;
CreateInstance2 *create_instance2;

_Noreturn void fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: error: %s\n", file, line, what);
    _Exit(1);
}

enum { HEADER_SIZE = 16 }; // before each block, for its size

static ULONG STDCALL add_reference(void *self) {
    return (ULONG)++((Allocator *)self)->references;
}

static ULONG STDCALL drop_reference(void *self) {
    return (ULONG)--((Allocator *)self)->references;
}

static void *STDCALL allocate(void *self, size_t size) {
    Allocator *counts = self;
    if (counts->until_failure > 0 && --counts->until_failure == 0)
        return NULL;
    char *block = malloc(HEADER_SIZE + size);
    CHECK(block);
    memcpy(block, &size, sizeof size);
    counts->blocks++;
    counts->bytes += (long)size;
    return block + HEADER_SIZE;
}

static void STDCALL free_block(void *self, void *memory) {
    Allocator *counts = self;
    size_t size;
    memcpy(&size, (char *)memory - HEADER_SIZE, sizeof size);
    counts->blocks--;
    counts->bytes -= (long)size;
    free((char *)memory - HEADER_SIZE);
}

static const IMallocMethods allocator_methods = {
    .AddRef = add_reference, .Release = drop_reference, .Alloc = allocate, .Free = free_block};
Allocator allocator = {.interface = {&allocator_methods}};

void *create(const Guid *class_id, const Guid *id) {
    void *object = NULL;
    OK(create_instance2(&allocator.interface, class_id, id, &object));
    return object;
}

void *query(void *object, const Guid *id) {
    void *found = &found;
    HRESULT status = CALL((IUnknown *)object, QueryInterface, id, &found);
    CHECK(status == (found ? S_OK : E_NOINTERFACE));
    return found;
}

void release(void *object) {
    if (object)
        GET((IUnknown *)object, Release);
}

void release_all(void *const *objects, size_t count) {
    for (size_t i = 0; i < count; i++)
        release(objects[i]);
}

uint32_t count_words(const wchar_t **words) {
    uint32_t count = 0;
    while (words[count])
        count++;
    return count;
}

IDxcResult *compile(const char *source, const wchar_t **arguments, void *handler) {
    IDxcCompiler3 *compiler = create(&CLSID_DxcCompiler, &IID_IDxcCompiler3);
    DxcBuffer buffer = {source, strlen(source), CODE_PAGE_UTF8};
    void *result = NULL;
    OK(CALL(compiler, Compile, &buffer, arguments, count_words(arguments), handler, &IID_IDxcResult,
            &result));
    release(compiler);
    return result;
}

HRESULT status_of(IDxcResult *result) {
    HRESULT status = S_FALSE;
    OK(CALL(result, GetStatus, &status));
    return status;
}

IDxcBlob *output_of(IDxcResult *result, DxcOutput kind) {
    void *blob = NULL;
    if (CALL(result, HasOutput, kind))
        OK(CALL(result, GetOutput, kind, &IID_IDxcBlob, &blob, NULL));
    release(blob);
    return blob;
}

IDxcBlob *shader_from(const char *source, const wchar_t **arguments) {
    IDxcResult *result = compile(source, arguments, NULL);
    if (status_of(result) != S_OK)
        fail(__FILE__, __LINE__, bytes_of(output_of(result, DXC_OUT_ERRORS)).data);
    IDxcBlob *shader = NULL;
    OK(CALL(result, GetResult, &shader));
    release(result);
    return shader;
}

DxcBuffer bytes_of(IDxcBlob *blob) {
    CHECK(blob);
    return (DxcBuffer){GET(blob, GetBufferPointer), GET(blob, GetBufferSize), CODE_PAGE_ANSI};
}

bool holds(IDxcBlob *blob, const char *text) {
    DxcBuffer bytes = bytes_of(blob);
    for (size_t at = 0; at + strlen(text) <= bytes.size; at++)
        if (memcmp((const char *)bytes.data + at, text, strlen(text)) == 0)
            return true;
    return false;
}

bool is_same(IDxcBlob *a, IDxcBlob *b) {
    return bytes_of(a).size == bytes_of(b).size &&
           memcmp(bytes_of(a).data, bytes_of(b).data, bytes_of(a).size) == 0;
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    void *library = open_library(arguments[1]);
    CHECK(library);
    create_instance = (CreateInstance *)find_export(library, "DxcCreateInstance");
    create_instance2 = (CreateInstance2 *)find_export(library, "DxcCreateInstance2");
    CHECK(create_instance && create_instance2);
    run_tests();
    CHECK(allocator.blocks == 0 && allocator.references == 0);
    close_library(library);
    return 0;
}

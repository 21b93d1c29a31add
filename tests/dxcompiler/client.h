// What the stand-in's tests share. Each NAME_test.c is a program that loads the library named by
// its argument, as an engine would, and defines run_tests.
#ifndef UMBER_TESTS_DXCOMPILER_CLIENT_H
#define UMBER_TESTS_DXCOMPILER_CLIENT_H

#include "interfaces.h"

#include <stdatomic.h>

void run_tests(void);

// A check that fails ends the program.
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == S_OK)
_Noreturn void fail(const char *file, int line, const char *what);

// CALL(blob, GetEncoding, &is_known, &code_page), and GET(blob, GetBufferSize).
#define CALL(object, Method, ...) (object)->methods->Method(object, __VA_ARGS__)
#define GET(object, Method) (object)->methods->Method(object)
// For an output whose type is void **.
#define OUT(variable) ((void **)&(variable))
// A list of arguments that ends with a null.
#define WORDS(...) ((const wchar_t *[]){__VA_ARGS__, NULL})

extern CreateInstance *create_instance;
extern CreateInstance2 *create_instance2;

// An IMalloc that counts. The program fails if any of its blocks is left at the end.
typedef struct Allocator {
    IMalloc interface;
    atomic_long blocks, bytes, references;
    atomic_long until_failure; // if positive, that allocation from now fails, and no other
} Allocator;
extern Allocator allocator;

// An object whose memory comes from that.
void *create(const Guid *class_id, const Guid *id);
// Null if the object lacks the interface.
void *query(void *object, const Guid *id);
// Takes null too.
void release(void *object);
#define RELEASE(...) \
    release_all((void *[]){__VA_ARGS__}, sizeof((void *[]){__VA_ARGS__}) / sizeof(void *))
void release_all(void *const *objects, size_t count);

uint32_t count_words(const wchar_t **words);
// With IDxcCompiler3. The handler may be null.
IDxcResult *compile(const char *source, const wchar_t **arguments, void *handler);
HRESULT status_of(IDxcResult *result);
// Null if there is none. The result keeps it alive, so it is not to be released.
IDxcBlob *output_of(IDxcResult *result, DxcOutput kind);
// The object of a compile that must succeed.
IDxcBlob *shader_from(const char *source, const wchar_t **arguments);

DxcBuffer bytes_of(IDxcBlob *blob);
bool holds(IDxcBlob *blob, const char *text);
bool is_same(IDxcBlob *a, IDxcBlob *b);

#endif

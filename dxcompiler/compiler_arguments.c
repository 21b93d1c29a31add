// IDxcCompilerArgs.
#include "classes.h"
#include "object.h"
#include "words.h"

typedef struct Arguments {
    Object object;
    Words words;
} Arguments;

// A call that failed does not spoil the next.
static Words *start_adding(void *self) {
    Words *words = &((Arguments *)object_of(self))->words;
    words->status = S_OK;
    return words;
}

static const wchar_t **STDCALL get_arguments(void *self) {
    return (const wchar_t **)((Arguments *)object_of(self))->words.items;
}

static uint32_t STDCALL get_count(void *self) {
    return ((Arguments *)object_of(self))->words.count;
}

static HRESULT STDCALL add_wide(void *self, const wchar_t **arguments, uint32_t count) {
    return words_add_wide(start_adding(self), arguments, count);
}

static HRESULT STDCALL add_utf8(void *self, const char **arguments, uint32_t count) {
    return words_add_utf8(start_adding(self), arguments, count);
}

static HRESULT STDCALL add_defines(void *self, const DxcDefine *defines, uint32_t count) {
    return words_add_defines(start_adding(self), defines, count);
}

static void destroy(void *object) {
    words_destroy(&((Arguments *)object)->words);
}

void *compiler_arguments_create(Heap *heap) {
    static const IDxcCompilerArgsMethods methods = {
        IUNKNOWN_METHODS,         .GetArguments = get_arguments, .GetCount = get_count,
        .AddArguments = add_wide, .AddArgumentsUTF8 = add_utf8,  .AddDefines = add_defines,
    };
    static const Class class = {destroy, {{&IID_IDxcCompilerArgs, &methods}}};
    Arguments *arguments = object_create(heap, &class, sizeof *arguments);
    if (arguments)
        arguments->words = (Words){.heap = heap, .code_page = CODE_PAGE_WIDE};
    return arguments;
}

HRESULT compiler_arguments_build(Heap *heap, const Parameters *parameters,
                                 IDxcCompilerArgs **list) {
    Arguments *arguments = compiler_arguments_create(heap);
    *list = NULL;
    if (!arguments)
        return E_OUTOFMEMORY;
    words_add_wide(&arguments->words, &parameters->name, parameters->name != NULL);
    HRESULT status = words_add_parameters(&arguments->words, parameters);
    if (status == S_OK)
        *list = (IDxcCompilerArgs *)arguments;
    else
        com_release(arguments);
    return status;
}

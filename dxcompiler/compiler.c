// IDxcCompiler3, and the older IDxcCompiler and IDxcCompiler2.
#include "classes.h"
#include "compile.h"
#include "system.h"
#include "version.h"

typedef struct Compiler {
    Versioned base;
    Workspace own_workspace; // if it has a client's allocator
} Compiler;

static Result *run(void *self, const Order *order) {
    Heap *heap = heap_of(self);
    Workspace *workspace =
        heap ? &((Compiler *)object_of(self))->own_workspace : workspace_shared();
    return compile_source(heap, workspace, order);
}

static HRESULT STDCALL compile(void *self, const DxcBuffer *source, const wchar_t **arguments,
                               uint32_t count, IDxcIncludeHandler *handler, const Guid *id,
                               void **result) {
    if (!source || (!source->data && source->size > 0) || !id || !result)
        return E_INVALIDARG;
    *result = NULL;
    Words words = {.heap = heap_of(self), .code_page = CODE_PAGE_UTF8};
    Order order = {source->data ? *source : text_of_utf8(""), NULL, &words, handler, true};
    HRESULT status = words_add_wide(&words, arguments, count);
    if (status == S_OK)
        status = result_hand_over(run(self, &order), id, result);
    words_destroy(&words);
    return status;
}

static HRESULT STDCALL disassemble(void *self, const DxcBuffer *shader, const Guid *id,
                                   void **result) {
    if (!shader || !shader->data || !id || !result)
        return E_INVALIDARG;
    return result_hand_over(compile_listing(heap_of(self), *shader), id, result);
}

typedef enum Purpose { TO_COMPILE, TO_COMPILE_WITH_PDB, TO_PREPROCESS } Purpose;

static HRESULT run_older(void *self, Purpose purpose, IDxcBlob *source,
                         const Parameters *parameters, IDxcIncludeHandler *handler,
                         IDxcResult **result) {
    if (!source || !result)
        return E_INVALIDARG;
    *result = NULL;
    Words words = {.heap = heap_of(self), .code_page = CODE_PAGE_UTF8}, name = words;
    words_add_parameters(&words, parameters);
    words_add_utf8(&words, (const char *[]){"-P"}, purpose == TO_PREPROCESS);
    // Among the arguments, a name such as /Engine/sky.hlsl would be a flag.
    words_add_wide(&name, &parameters->name, parameters->name && parameters->name[0] != '\0');
    HRESULT status = words.status < 0 ? words.status : name.status;
    Order order = {blob_text(source), name.count > 0 ? name.items[0] : NULL, &words, handler,
                   purpose == TO_COMPILE_WITH_PDB};
    if (status == S_OK)
        status = result_hand_over(run(self, &order), &IID_IDxcResult, (void **)result);
    words_destroy(&name);
    words_destroy(&words);
    return status;
}

static HRESULT STDCALL compile_with_debug(void *self, IDxcBlob *source, const wchar_t *name,
                                          const wchar_t *entry_point, const wchar_t *profile,
                                          const wchar_t **arguments, uint32_t argument_count,
                                          const DxcDefine *defines, uint32_t define_count,
                                          IDxcIncludeHandler *handler, IDxcResult **result,
                                          wchar_t **pdb_name, IDxcBlob **pdb) {
    Parameters parameters = {name,           entry_point, profile,     arguments,
                             argument_count, defines,     define_count};
    if (pdb_name)
        *pdb_name = NULL;
    if (pdb)
        *pdb = NULL;
    HRESULT status = run_older(self, pdb ? TO_COMPILE_WITH_PDB : TO_COMPILE, source, &parameters,
                               handler, result);
    if (status < 0)
        return status;
    const Result *made = object_of(*result);
    if (pdb_name && made->outputs[DXC_OUT_PDB].name) {
        DxcBuffer text = blob_bytes(made->outputs[DXC_OUT_PDB].name);
        *pdb_name = system_copy(text.data, text.size);
        if (!*pdb_name) {
            com_release(*result);
            *result = NULL;
            return E_OUTOFMEMORY;
        }
    }
    if (pdb)
        *pdb = com_retain(made->outputs[DXC_OUT_PDB].blob);
    return S_OK;
}

static HRESULT STDCALL compile_older(void *self, IDxcBlob *source, const wchar_t *name,
                                     const wchar_t *entry_point, const wchar_t *profile,
                                     const wchar_t **arguments, uint32_t argument_count,
                                     const DxcDefine *defines, uint32_t define_count,
                                     IDxcIncludeHandler *handler, IDxcResult **result) {
    return compile_with_debug(self, source, name, entry_point, profile, arguments, argument_count,
                              defines, define_count, handler, result, NULL, NULL);
}

static HRESULT STDCALL preprocess(void *self, IDxcBlob *source, const wchar_t *name,
                                  const wchar_t **arguments, uint32_t argument_count,
                                  const DxcDefine *defines, uint32_t define_count,
                                  IDxcIncludeHandler *handler, IDxcResult **result) {
    Parameters parameters = {name, NULL, NULL, arguments, argument_count, defines, define_count};
    return run_older(self, TO_PREPROCESS, source, &parameters, handler, result);
}

static HRESULT STDCALL disassemble_older(void *self, IDxcBlob *shader, IDxcBlob **listing) {
    if (!shader || !listing)
        return E_INVALIDARG;
    Result *result = compile_listing(heap_of(self), blob_bytes(shader));
    HRESULT status = !result || result->is_incomplete ? E_OUTOFMEMORY : result->status;
    *listing = status == S_OK ? com_retain(result->outputs[DXC_OUT_DISASSEMBLY].blob) : NULL;
    com_release(result);
    return status;
}

static void destroy(void *object) {
    workspace_empty(&((Compiler *)object)->own_workspace);
}

static const IDxcCompiler3Methods methods = {
    IUNKNOWN_METHODS,
    .Compile = compile,
    .Disassemble = disassemble,
};

static const IDxcCompilerMethods older_methods = {
    IUNKNOWN_METHODS,
    .Compile = compile_older,
    .Preprocess = preprocess,
    .Disassemble = disassemble_older,
    .CompileWithDebug = compile_with_debug,
};

void *compiler_create(Heap *heap) {
    static const Class class = {destroy,
                                {{&IID_IDxcCompiler3, &methods},
                                 {&IID_IDxcCompiler, &older_methods},
                                 {&IID_IDxcCompiler2, &older_methods},
                                 VERSION_INTERFACES}};
    return object_create(heap, &class, sizeof(Compiler));
}

// IDxcPdbUtils and IDxcPdbUtils2, as far as they read. The two share their methods, which tell by
// `self` which kind of string to give.
#include "classes.h"
#include "pdb.h"
#include "system.h"
#include "version.h"

typedef struct Reader {
    Object object;
    Pdb *pdb; // null until one is loaded
} Reader;

static const IDxcPdbUtilsMethods older_methods;

static bool gives_bstr(void *self) {
    return ((Face *)self)->methods == &older_methods;
}

static Pdb *pdb_of(void *self) {
    return ((Reader *)object_of(self))->pdb;
}

static const UmberPdb *facts_of(void *self) {
    static const UmberPdb none;
    return pdb_of(self) ? pdb_of(self)->facts : &none;
}

// Frees the string, which is null if there was no memory for it.
static HRESULT give_wide(void *self, wchar_t *string, void **text) {
    if (string && gives_bstr(self))
        *text = system_copy_bstr(string);
    else if (string)
        *text = blob_of_text(heap_of(self), text_of_wide(string), CODE_PAGE_WIDE);
    heap_free(heap_of(self), string);
    return *text ? S_OK : E_OUTOFMEMORY;
}

// What is absent or empty is given as null.
static HRESULT give_text(void *self, const char *string, void **text) {
    if (!text)
        return E_POINTER;
    *text = NULL;
    if (!string || string[0] == '\0')
        return S_OK;
    return give_wide(self, text_copy(heap_of(self), text_of_utf8(string), CODE_PAGE_WIDE), text);
}

static HRESULT give_count(size_t value, uint32_t *count) {
    if (count)
        *count = (uint32_t)value;
    return count ? S_OK : E_POINTER;
}

static HRESULT STDCALL load(void *self, IDxcBlob *blob) {
    Reader *reader = object_of(self);
    Pdb *old = reader->pdb;
    if (!blob)
        return E_POINTER;
    HRESULT status = pdb_read(heap_of(self), blob, &reader->pdb);
    com_release(old);
    return status;
}

// Sources

static HRESULT STDCALL count_sources(void *self, uint32_t *count) {
    return give_count(facts_of(self)->source_count, count);
}

static HRESULT STDCALL get_source(void *self, uint32_t index, IDxcBlob **blob) {
    if (!blob)
        return E_POINTER;
    *blob = NULL;
    if (index >= facts_of(self)->source_count)
        return E_INVALIDARG;
    const UmberSource *source = facts_of(self)->sources[index];
    DxcBuffer text = {source->text, source->size + (source->size > 0), CODE_PAGE_UTF8};
    return blob_hand_over(blob_borrow(heap_of(self), text, pdb_of(self)), blob);
}

static HRESULT STDCALL get_source_name(void *self, uint32_t index, void **text) {
    if (!text)
        return E_POINTER;
    *text = NULL;
    if (index >= facts_of(self)->source_count)
        return E_INVALIDARG;
    return give_wide(self, text_of_path(heap_of(self), facts_of(self)->sources[index]->path), text);
}

static HRESULT STDCALL get_main_name(void *self, void **text) {
    return facts_of(self)->source_count > 0 ? get_source_name(self, 0, text)
                                            : give_text(self, NULL, text);
}

// Arguments

static uint32_t length_of(void *self, PdbList list) {
    return pdb_of(self) ? pdb_of(self)->lists[list].count : 0;
}

static HRESULT give_item(void *self, PdbList list, uint32_t index, void **text) {
    if (index < length_of(self, list))
        return give_text(self, pdb_of(self)->lists[list].items[index], text);
    give_text(self, NULL, text);
    return E_INVALIDARG;
}

static HRESULT STDCALL count_flags(void *self, uint32_t *count) {
    return give_count(length_of(self, PDB_FLAGS), count);
}

static HRESULT STDCALL get_flag(void *self, uint32_t index, void **text) {
    return give_item(self, PDB_FLAGS, index, text);
}

static HRESULT STDCALL count_arguments(void *self, uint32_t *count) {
    return give_count(length_of(self, PDB_ARGUMENTS), count);
}

static HRESULT STDCALL get_argument(void *self, uint32_t index, void **text) {
    return give_item(self, PDB_ARGUMENTS, index, text);
}

static HRESULT STDCALL count_defines(void *self, uint32_t *count) {
    return give_count(length_of(self, PDB_DEFINES), count);
}

static HRESULT STDCALL get_define(void *self, uint32_t index, void **text) {
    return give_item(self, PDB_DEFINES, index, text);
}

static HRESULT STDCALL count_pairs(void *self, uint32_t *count) {
    return give_count(facts_of(self)->argument_count, count);
}

static HRESULT STDCALL get_pair(void *self, uint32_t index, void **name, void **value) {
    if (!name || !value)
        return E_POINTER;
    *name = *value = NULL;
    if (index >= facts_of(self)->argument_count)
        return E_INVALIDARG;
    const UmberArgument *argument = facts_of(self)->arguments[index];
    HRESULT status = give_text(self, argument->name, name);
    if (status == S_OK && (status = give_text(self, argument->value, value)) < 0) {
        if (gives_bstr(self))
            system_free_bstr(*name);
        else
            com_release(*name);
        *name = NULL;
    }
    return status;
}

static HRESULT STDCALL get_profile(void *self, void **text) {
    return give_text(self, facts_of(self)->profile, text);
}

static HRESULT STDCALL get_entry_point(void *self, void **text) {
    return give_text(self, facts_of(self)->entry_point, text);
}

// The PDB itself

static HRESULT STDCALL get_name(void *self, void **text) {
    return give_text(self, facts_of(self)->name, text);
}

static HRESULT STDCALL get_hash(void *self, IDxcBlob **hash) {
    if (!hash)
        return E_POINTER;
    *hash = NULL;
    if (!facts_of(self)->hash)
        return E_FAIL;
    return blob_hand_over(
        blob_copy(heap_of(self), facts_of(self)->hash, UMBER_HASH_SIZE, NO_CODE_PAGE), hash);
}

static HRESULT STDCALL get_version(void *self, IDxcVersionInfo **version) {
    if (!version)
        return E_POINTER;
    *version = NULL;
    if (!facts_of(self)->compiler)
        return E_FAIL;
    return object_hand_over(version_create(heap_of(self), facts_of(self)->compiler, pdb_of(self)),
                            &IID_IDxcVersionInfo, (void **)version);
}

static int STDCALL is_full(void *self) {
    return facts_of(self)->has_debug_module;
}

static int STDCALL is_reference(void *self) {
    return facts_of(self)->name && facts_of(self)->source_count == 0 && !is_full(self);
}

// The slim PDB of dxc's -Zs could be filled in only by the compiler that wrote it.
static HRESULT STDCALL get_full(void *self, IDxcBlob **pdb) {
    if (!pdb)
        return E_POINTER;
    *pdb = is_full(self) ? com_retain(pdb_of(self)->blob) : NULL;
    return *pdb ? S_OK : E_NOTIMPL;
}

// Only PDBs from other tool chains have these.

static HRESULT STDCALL give_zero(void *self, uint32_t *count) {
    (void)self;
    return give_count(0, count);
}

static HRESULT STDCALL give_no_blob(void *self, IDxcBlob **blob) {
    (void)self;
    if (blob)
        *blob = NULL;
    return blob ? S_OK : E_POINTER;
}

static HRESULT STDCALL get_library(void *self, uint32_t index, IDxcPdbUtils2 **pdb, void **text) {
    (void)self, (void)index, (void)pdb, (void)text;
    return E_INVALIDARG;
}

// Compiling again is not implemented.

static HRESULT STDCALL set_for_compile(void *self, const void *value) {
    (void)self, (void)value;
    return E_NOTIMPL;
}

static HRESULT STDCALL set_arguments(void *self, const void *pairs, uint32_t count) {
    (void)self, (void)pairs, (void)count;
    return E_NOTIMPL;
}

static HRESULT STDCALL compile_again(void *self, IDxcResult **result) {
    (void)self, (void)result;
    return E_NOTIMPL;
}

#define SHARED_METHODS                                                                             \
    IUNKNOWN_METHODS, .Load = load, .GetSourceCount = count_sources, .GetSource = get_source,      \
                      .GetSourceName = get_source_name, .GetFlagCount = count_flags,               \
                      .GetFlag = get_flag, .GetArgCount = count_arguments, .GetArg = get_argument, \
                      .GetArgPairCount = count_pairs, .GetArgPair = get_pair,                      \
                      .GetDefineCount = count_defines, .GetDefine = get_define,                    \
                      .GetTargetProfile = get_profile, .GetEntryPoint = get_entry_point,           \
                      .GetMainFileName = get_main_name, .GetHash = get_hash, .GetName = get_name,  \
                      .GetVersionInfo = get_version, .IsFullPDB = is_full

static const IDxcPdbUtils2Methods methods = {
    SHARED_METHODS,
    .GetLibraryPDBCount = give_zero,
    .GetLibraryPDB = get_library,
    .GetCustomToolchainID = give_zero,
    .GetCustomToolchainData = give_no_blob,
    .GetWholeDxil = give_no_blob,
    .IsPDBRef = is_reference,
};

static const IDxcPdbUtilsMethods older_methods = {
    SHARED_METHODS,
    .GetFullPDB = get_full,
    .SetCompiler = set_for_compile,
    .CompileForFullPDB = compile_again,
    .OverrideArgs = set_arguments,
    .OverrideRootSignature = set_for_compile,
};

static void destroy(void *object) {
    com_release(((Reader *)object)->pdb);
}

void *pdb_utils_create(Heap *heap) {
    static const Class class = {
        destroy, {{&IID_IDxcPdbUtils2, &methods}, {&IID_IDxcPdbUtils, &older_methods}}};
    return object_create(heap, &class, sizeof(Reader));
}

// Reads a PDB with umber, lending it zlib for the sources in dxc's.
#include "pdb.h"

#include <string.h>

#ifdef UMBER_HAS_ZLIB
#include <zlib.h>

static bool decompress(void *user, const void *data, size_t size, void *out, size_t out_size) {
    (void)user;
    uLongf count = (uLongf)out_size;
    return uncompress(out, &count, data, (uLong)size) == Z_OK && count == out_size;
}
#else
#define decompress NULL
#endif

static void add_argument(Words *words, const UmberArgument *argument) {
    if (argument->name[0] != '\0')
        words_add_joined(words, (DxcBuffer[]){text_of_utf8("-"), text_of_utf8(argument->name)}, 2);
    words_add_utf8(words, &argument->value, argument->value[0] != '\0');
}

static HRESULT make_lists(Pdb *pdb) {
    for (size_t i = 0; i < pdb->facts->argument_count; i++) {
        const UmberArgument *argument = pdb->facts->arguments[i];
        add_argument(&pdb->lists[PDB_ARGUMENTS], argument);
        if (strcmp(argument->name, "D") == 0)
            words_add_utf8(&pdb->lists[PDB_DEFINES], &argument->value, 1);
        else if (strcmp(argument->name, "E") != 0 && strcmp(argument->name, "T") != 0)
            add_argument(&pdb->lists[PDB_FLAGS], argument);
    }
    for (size_t i = 0; i < PDB_LIST_COUNT; i++)
        if (pdb->lists[i].status < 0)
            return pdb->lists[i].status;
    return S_OK;
}

static void destroy(void *object) {
    Pdb *pdb = object;
    for (size_t i = 0; i < PDB_LIST_COUNT; i++)
        words_destroy(&pdb->lists[i]);
    umber_result_destroy(pdb->result);
    com_release(pdb->blob);
}

HRESULT pdb_read(Heap *heap, IDxcBlob *blob, Pdb **out) {
    static const IUnknownMethods methods = {IUNKNOWN_METHODS};
    static const Class class = {destroy, {{&IID_IUnknown, &methods}}};
    Pdb *pdb = object_create(heap, &class, sizeof *pdb);
    *out = NULL;
    if (!pdb)
        return E_OUTOFMEMORY;
    for (size_t i = 0; i < PDB_LIST_COUNT; i++)
        pdb->lists[i] = (Words){.heap = heap, .code_page = CODE_PAGE_UTF8};
    DxcBuffer bytes = blob_bytes(blob);
    UmberPdbInfo info = {sizeof info, bytes.data, bytes.size, decompress, NULL};
    pdb->blob = com_retain(blob);
    pdb->result = umber_read_pdb(heap_context(heap), &info);
    pdb->facts = umber_result_pdb(pdb->result);
    HRESULT status = pdb->facts ? make_lists(pdb) : status_of(pdb->result, E_FAIL);
    if (status == S_OK)
        *out = pdb;
    else
        com_release(pdb);
    return status;
}

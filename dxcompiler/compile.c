// Calls umber with a client's source and include handler, and turns its outputs into dxc's.
#include "compile.h"

#include <string.h>

typedef struct Includes {
    Heap *heap;
    IDxcIncludeHandler *handler;
    IDxcBlob *blob;  // the last file, whose bytes umber may still be reading
    char *converted; // those as UTF-8, if they were wide
    bool is_out_of_memory;
} Includes;

// umber reads byte order marks, but cannot be told a code page. `*copy` is for heap_free. The data
// is null when there is no memory.
static DxcBuffer narrow(Heap *heap, DxcBuffer text, char **copy) {
    if (text_unit_size(text.code_page) == 1)
        return text;
    *copy = text_copy(heap, text, CODE_PAGE_UTF8);
    return (DxcBuffer){*copy, text_convert(text, CODE_PAGE_UTF8, NULL), CODE_PAGE_UTF8};
}

static void drop_file(Includes *includes) {
    com_release(includes->blob);
    heap_free(includes->heap, includes->converted);
    includes->blob = NULL;
    includes->converted = NULL;
}

// The handler is never queried or counted: some live on the stack, with those methods stubbed.
static bool read_file(void *user, const char *path, const void **data, size_t *size) {
    Includes *includes = user;
    drop_file(includes);
    if (!includes->handler || includes->is_out_of_memory)
        return false;
    wchar_t *name = text_of_path(includes->heap, path);
    IDxcBlob *blob = NULL;
    HRESULT status = name ? includes->handler->methods->LoadSource(includes->handler, name, &blob)
                          : E_OUTOFMEMORY;
    heap_free(includes->heap, name);
    // To try the next place then might find the wrong file.
    includes->is_out_of_memory = status == E_OUTOFMEMORY;
    if (status < 0 || !blob)
        return false;
    includes->blob = blob;
    DxcBuffer text = narrow(includes->heap, blob_text(blob), &includes->converted);
    includes->is_out_of_memory = !text.data;
    *data = text.data;
    *size = text.size;
    return text.data != NULL;
}

// dxc's command puts "; " before each line of the remarks, which umber's list has already.
static IDxcBlob *make_remarks(Heap *heap, const UmberOutput *list) {
    char *text = blob_allocate(heap, list->size);
    size_t size = 0;
    if (!text)
        return NULL;
    for (const char *line = list->data; *line;) {
        line += strspn(line, "; ");
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        memcpy(text + size, line, length);
        size += length;
        line += length;
    }
    text[size] = '\0';
    return blob_take(heap, text, size + (size > 0), CODE_PAGE_UTF8);
}

static void add_outputs(Result *result, const UmberResult *call) {
    // Of those that can be the primary output, the last that is there is.
    static const struct {
        UmberOutputKind from;
        DxcOutput to;
        bool is_text, is_primary;
    } rows[] = {
        {UMBER_OUTPUT_PDB, DXC_OUT_PDB, false, false},
        {UMBER_OUTPUT_HASH, DXC_OUT_SHADER_HASH, false, false},
        {UMBER_OUTPUT_REFLECTION_PARTS, DXC_OUT_REFLECTION, false, false},
        {UMBER_OUTPUT_ROOT_SIGNATURE, DXC_OUT_ROOT_SIGNATURE, false, false},
        {UMBER_OUTPUT_LISTING, DXC_OUT_DISASSEMBLY, true, true},
        {UMBER_OUTPUT_OBJECT, DXC_OUT_OBJECT, false, true},
        {UMBER_OUTPUT_PREPROCESSED, DXC_OUT_HLSL, true, true},
        {UMBER_OUTPUT_DEPFILE, DXC_OUT_TEXT, true, true},
        {UMBER_OUTPUT_HELP, DXC_OUT_TEXT, true, true},
        {UMBER_OUTPUT_VERSION, DXC_OUT_TEXT, true, true},
    };
    Heap *heap = result->object.heap;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const UmberOutput *output = umber_result_find_output(call, rows[i].from);
        if (!output)
            continue;
        DxcBuffer text = {output->data, output->size, CODE_PAGE_UTF8};
        const char *name = output->path && strcmp(output->path, "-") != 0 ? output->path : NULL;
        result_set(result, rows[i].to,
                   rows[i].is_text ? blob_of_text(heap, text, CODE_PAGE_UTF8)
                                   : blob_copy(heap, text.data, text.size, NO_CODE_PAGE),
                   rows[i].to == DXC_OUT_PDB ? umber_result_pdb_name(call) : name);
        if (rows[i].is_primary)
            result->primary = rows[i].to;
    }
    const UmberOutput *list = umber_result_find_output(call, UMBER_OUTPUT_INCLUDES);
    if (list)
        result_set(result, DXC_OUT_REMARKS, make_remarks(heap, list), NULL);
}

// Destroys the call. If it was refused, the `primary` output is there all the same, and is empty.
static Result *conclude(Heap *heap, UmberResult *call, DxcOutput primary) {
    Result *result = result_create(heap, call, E_FAIL);
    if (result && result->status == E_FAIL) {
        result->primary = primary;
        result_set(result, primary, blob_copy(heap, "", 0, CODE_PAGE_UTF8), NULL);
    } else if (result) {
        add_outputs(result, call);
    }
    umber_result_destroy(call);
    return result;
}

Result *compile_source(Heap *heap, Workspace *workspace, const Order *order) {
    Generation *generation = workspace_take(workspace, heap);
    char *converted = NULL;
    DxcBuffer source = narrow(heap, order->source, &converted);
    if (!generation || !source.data) {
        com_release(generation);
        heap_free(heap, converted);
        return NULL;
    }
    Includes includes = {.heap = heap, .handler = order->handler};
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = (const char *const *)order->arguments->items,
                             .argument_count = order->arguments->count,
                             .source = source.data,
                             .source_size = source.size,
                             .read_file = read_file,
                             .user = &includes,
                             .flags = UMBER_ALL_OUTPUTS | UMBER_PATHS_ARE_NAMES | UMBER_KEEP_DOTS |
                                      UMBER_CHECK_CACHE |
                                      (order->takes_pdb ? UMBER_SEPARATE_PDB : 0),
                             .cache = generation->cache,
                             .source_name = order->name ? order->name : "hlsl.hlsl"};
    UmberResult *call = umber_compile(generation->spares.context, &info);
    drop_file(&includes);
    heap_free(heap, converted);
    Result *result = conclude(heap, call, DXC_OUT_OBJECT);
    com_release(generation);
    if (result)
        result->is_incomplete |= includes.is_out_of_memory;
    return result;
}

Result *compile_listing(Heap *heap, DxcBuffer shader) {
    UmberToolInfo info = {
        .struct_size = sizeof info, .input = shader.data, .input_size = shader.size};
    return conclude(heap, umber_disassemble(heap_context(heap), &info), DXC_OUT_DISASSEMBLY);
}

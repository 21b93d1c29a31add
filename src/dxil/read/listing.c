// The listing of a container: tables that describe its interface, and then its module.
#include "dxil/read/read.h"

enum { MAX_NAME_LENGTH = 1024 };

typedef struct Lister {
    Job *job;
    Text *out;
    const DxilProgram *program;
} Lister;

// A name from the file, cut short where it could end its comment. Many rows may share one.
static const char *name_of(const Lister *lister, Atom atom) {
    Str name = atom_str(&lister->job->atoms, atom);
    size_t length = 0;
    while (length < name.length && length < MAX_NAME_LENGTH && (uint8_t)name.data[length] >= ' ')
        length++;
    return str_copy(&lister->job->arena, (Str){name.data, length});
}

static void list_features(Lister *lister) {
    static const struct {
        uint8_t bit;
        const char *name;
    } rows[] = {
#define FEATURE(id, flag, feature, model, name) {feature, name},
#include "dxil/container/features.def"
#undef FEATURE
    };
    uint64_t features = dxil_features(lister->program->flags);
    text_puts(lister->out,
              features ? ";\n; Note: shader requires additional functionality:\n" : "");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (features >> rows[i].bit & 1 && rows[i].name)
            text_format(lister->out, ";       %s\n", rows[i].name);
    text_puts(lister->out, features ? ";\n" : "");
}

static const char *mask_text(const Lister *lister, uint32_t mask) {
    return str_format(&lister->job->arena, "%c%c%c%c", mask & 1 ? 'x' : ' ', mask & 2 ? 'y' : ' ',
                      mask & 4 ? 'z' : ' ', mask & 8 ? 'w' : ' ');
}

static void list_row(Lister *lister, const DxilEntry *entry, const DxilElement *element,
                     uint32_t row) {
    static const char formats[][8] = {"unknown", "uint", "int",    "float", "uint16",
                                      "int16",   "fp16", "uint64", "int64", "double"};

    static const char factors[][9] = {"QUADEDGE", "QUADINT", "TRIEDGE",
                                      "TRIINT",   "LINEDET", "LINEDEN"};
    enum { FIRST_FACTOR = 11 };
    uint32_t format = dxil_signature_component(lister->program, element),
             factor = dxil_system_value(entry, element, row) - FIRST_FACTOR;
    const char *mask = "N/A", *position = "special", *used = element->usage_mask ? "YES" : "NO";
    if (element->start_row != DXIL_UNBOUND) {
        mask = mask_text(lister, ((1U << element->columns) - 1) << element->start_column);
        position = str_format(&lister->job->arena, "%u", element->start_row + row);
        used = mask_text(lister, (uint32_t)element->usage_mask << element->start_column);
    }
    const char *system_value = factor < COUNT_OF(factors)
                                   ? factors[factor]
                                   : semantic_rows[element->semantic].abbreviation;
    text_format(lister->out, "; %-20s %5u %6s %8s %8s %7s %6s\n", name_of(lister, element->name),
                element->indices[row], mask, position, system_value, formats[format], used);
}

static void list_signature(Lister *lister, const DxilEntry *entry, DxilSignatureKind kind) {
    static const char titles[][16] = {"Input", "Output", "Patch Constant"};
    const DxilSignature *signature = &entry->signatures[kind];
    if (kind == DXIL_PATCH && signature->count == 0)
        return;
    text_format(lister->out,
                ";\n; %s signature:\n;\n"
                "; Name                 Index   Mask Register SysValue  Format   Used\n"
                "; -------------------- ----- ------ -------- -------- ------- ------\n%s",
                kind == DXIL_PATCH && entry->stage == STAGE_MESH ? "Primitive Output"
                                                                 : titles[kind],
                signature->count == 0 ? "; no parameters\n" : "");
    for (uint32_t i = 0; i < signature->count; i++)
        for (uint32_t row = 0; row < signature->items[i].rows; row++)
            list_row(lister, entry, &signature->items[i], row);
    text_puts(lister->out, signature->count > 0 ? ";\n" : "");
}

static void list_resource(Lister *lister, const DxilResource *resource, uint32_t number) {
    static const struct {
        char type[8], id[3], letters[3];
    } classes[] = {
        {"texture", "T", "t"}, {"UAV", "U", "u"}, {"cbuffer", "CB", "cb"}, {"sampler", "S", "s"}};
    Arena *arena = &lister->job->arena;
    const DxilView *view = &resource->view;
    const char *dimension = dxil_kinds[view->kind].name,
               *format = dxil_components[view->component].name;
    if (*dimension == '\0') {
        const char *writable = view->flags & DXIL_RESOURCE_COUNTER ? "r/w+cnt" : "r/w";
        dimension = view->resource_class == DXIL_SRV ? "r/o" : writable;
        format = view->kind == DXIL_KIND_RAW_BUFFER ? "byte" : "struct";
    }
    text_format(lister->out, "; %-30s %10s %7s %11s %7s %14s %5s\n",
                name_of(lister, resource->name), classes[view->resource_class].type, format,
                str_format(arena, view->samples ? "%s%u" : "%s", dimension, view->samples),
                str_format(arena, "%s%u", classes[view->resource_class].id, number),
                str_format(arena, resource->space ? "%s%u,space%u" : "%s%u",
                           classes[view->resource_class].letters, resource->first, resource->space),
                resource->count == DXIL_UNBOUND ? "unbounded"
                                                : str_format(arena, "%u", resource->count));
}

static void list_resources(Lister *lister) {
    text_puts(
        lister->out,
        ";\n; Resource Bindings:\n;\n"
        "; Name                                 Type  Format         Dim      ID      HLSL Bind  Count\n"
        "; ------------------------------ ---------- ------- ----------- ------- -------------- ------\n");
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT; i++)
        for (uint32_t j = 0; j < lister->program->resources[dxil_class_order[i]].count; j++)
            list_resource(lister, &lister->program->resources[dxil_class_order[i]].items[j], j);
    text_puts(lister->out, ";\n");
}

void dxil_list(Job *job, const DxilContainer *container, Text *out) {
    Lister lister = {job, out, container->program};
    const DxilPart *hash = dxil_find_part(&container->parts, "HASH");
    if (!container->program)
        job_fatal(job, 0, "the container has no DXIL part to list");
    dxil_read_reflection(job, container);
    list_features(&lister);
    for (uint32_t kind = 0; lister.program->stage != STAGE_LIBRARY && kind < DXIL_SIGNATURE_COUNT;
         kind++)
        list_signature(&lister, &lister.program->entries.items[0], (DxilSignatureKind)kind);
    if (hash && hash->data.length == 4 + DXIL_DIGEST_SIZE) {
        text_puts(out, "; shader hash: ");
        for (size_t i = 4; i < hash->data.length; i++)
            text_format(out, "%02x", (uint8_t)hash->data.data[i]);
        text_putc(out, '\n');
    }
    list_resources(&lister);
    bc_print(out, container->program->module, dxil_comment_call);
}

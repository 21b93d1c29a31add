// The RDAT part, which tells Direct3D about a library's resources, functions and subobjects.
//
// It is a few tables whose records refer to shared pools of strings, lists and bytes. A validator
// makes the part again and compares bytes, so the order in which the pools fill is part of the
// format.
#include "dxil/container/runtime.h"

#include <stdlib.h>

typedef struct Runtime {
    const DxilProgram *program;
    Job *job;
    Text parts[PART_COUNT];
    Map offsets[PART_COUNT]; // from the Atom of what a pool holds to its offset
} Runtime;

static uint32_t pool(Runtime *runtime, uint32_t kind, Str bytes) {
    Map *offsets = &runtime->offsets[kind];
    Text *part = &runtime->parts[kind];
    Atom key = atom_intern(&runtime->job->atoms, bytes);
    if (map_get_number(offsets, key) == MAP_ABSENT) {
        map_put_number(&runtime->job->scratch, offsets, key, (uint32_t)part->length);
        text_append(part, bytes);
        if (kind == PART_STRINGS)
            text_putc(part, '\0');
    }
    return map_get_number(offsets, key);
}

static uint32_t add_string(Runtime *runtime, Str text) {
    return pool(runtime, PART_STRINGS, text);
}

static uint32_t add_name(Runtime *runtime, Atom name) {
    return add_string(runtime, atom_str(&runtime->job->atoms, name));
}

static uint32_t add_list(Runtime *runtime, Words items) {
    Text list = {.arena = &runtime->job->scratch};
    dxil_put_words(&list, &items.count, 1);
    dxil_put_words(&list, items.items, items.count);
    return pool(runtime, PART_LISTS, text_finish(&list)) / 4;
}

static void add_record(Runtime *runtime, uint32_t table, const uint32_t *words, uint32_t count) {
    Text *part = &runtime->parts[table];
    if (part->length == 0)
        dxil_put_words(part, BC_LIST(0, 4 * count));
    dxil_put_words(part, words, count);
    dxil_set_word(part, 0, dxil_word_at(part->data) + 1);
}

static void add_resource(Runtime *runtime, const DxilResource *resource) {
    const DxilView *view = &resource->view;
    uint32_t index = (uint32_t)(resource - runtime->program->resources[view->resource_class].items);
    add_record(runtime, PART_RESOURCES,
               BC_LIST(view->resource_class, view->kind, index, resource->space, resource->first,
                       dxil_last_register(resource), add_name(runtime, resource->name),
                       view->resource_class == DXIL_UAV ? view->flags : 0));
}

static int compare_words(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static Words sorted(Runtime *runtime, Words words) {
    words.items = COPY_ARRAY(&runtime->job->scratch, words.items, words.count);
    qsort(words.items, words.count, sizeof *words.items, compare_words);
    return words;
}

static uint32_t add_used_resources(Runtime *runtime, const DxilUsage *usage) {
    return usage->resources.count > 0 ? add_list(runtime, sorted(runtime, usage->resources))
                                      : DXIL_UNBOUND;
}

static uint32_t add_imports(Runtime *runtime, const DxilUsage *usage) {
    if (usage->imports.count == 0)
        return DXIL_UNBOUND;
    Words names = sorted(runtime, usage->imports);
    for (uint32_t i = 0; i < names.count; i++)
        names.items[i] =
            add_name(runtime, bc_symbol(runtime->program->module, names.items[i])->name);
    return add_list(runtime, names);
}

static Str unmangled(Str name) {
    Str rest = name;
    if (!str_take_prefix(&rest, "\1?"))
        return name;
    const char *end = memchr(rest.data, '@', rest.length);
    return (Str){rest.data, end ? (size_t)(end - rest.data) : rest.length};
}

static void add_function(Runtime *runtime, const DxilUsage *usage) {
    static const DxilEntry plain = {.stage = STAGE_LIBRARY};
    const DxilProgram *program = runtime->program;
    const DxilEntry *entry = usage->entry ? usage->entry : &plain;
    Str name = atom_str(&runtime->job->atoms, bc_symbol(program->module, usage->function)->name);
    uint32_t stage_count = dxil_validator_from(program, 18)   ? STAGE_COUNT + 1
                           : dxil_validator_from(program, 15) ? STAGE_COUNT
                                                              : STAGE_MESH;
    uint64_t features = dxil_features(usage->flags);
    // The pools must fill in this order, and C would not keep that of an initialiser.
    uint32_t full_name = add_string(runtime, name);
    uint32_t short_name = add_string(runtime, unmangled(name));
    uint32_t resources = add_used_resources(runtime, usage);
    uint32_t imports = add_imports(runtime, usage);
    const uint32_t words[] = {full_name,
                              short_name,
                              resources,
                              imports,
                              entry->stage,
                              stage_traces_rays(entry->stage) ? entry->payload_size : 0,
                              entry->attribute_size,
                              (uint32_t)features,
                              (uint32_t)(features >> 32),
                              usage->stages & ((1U << stage_count) - 1),
                              dxil_version_word(entry->stage, usage->first_model),
                              entry->wave_sizes[0] |
                                  max_u32(entry->wave_sizes[0], entry->wave_sizes[1]) << 8,
                              DXIL_UNBOUND};

    add_record(runtime, PART_FUNCTIONS, words, dxil_validator_from(program, 18) ? 13 : 11);
}

// The names of imports come before those of the functions that call them.
static void add_functions(Runtime *runtime) {
    const DxilProgram *program = runtime->program;
    Map imported = {0};
    for (uint32_t i = 0; i < program->usages.count; i++)
        for (uint32_t j = 0; j < program->usages.items[i].imports.count; j++)
            map_put(&runtime->job->scratch, &imported, program->usages.items[i].imports.items[j],
                    true);
    for (uint32_t i = 0; i < program->module->symbols.count; i++)
        if (map_get(&imported, program->module->symbols.items[i]->value))
            add_name(runtime, program->module->symbols.items[i]->name);
    for (uint32_t i = 0; i < program->usages.count; i++)
        add_function(runtime, &program->usages.items[i]);
}

static void add_subobject(Runtime *runtime, const DxilSubobject *subobject) {

    uint32_t words[SUBOBJECT_WORDS] = {subobject->kind, add_name(runtime, subobject->name),
                                       subobject->numbers[0], subobject->numbers[1]};
    Words names = {0};
    for (uint32_t i = 0; i < subobject->names.count; i++) {
        uint32_t name = add_name(runtime, subobject->names.items[i]);
        vec_push(&runtime->job->scratch, &names, name);
    }
    if (subobject->kind == DXIL_HIT_GROUP) {
        for (uint32_t i = 0; i < names.count; i++)
            words[SUBOBJECT_SECOND + i] = names.items[i];
    } else if (subobject->kind == DXIL_ASSOCIATION && names.count > 0) {
        words[SUBOBJECT_FIRST] = names.items[0];
        words[SUBOBJECT_SECOND] = add_list(runtime, (Words){names.items + 1, names.count - 1, 0});
    } else if (subobject->root_signature.length > 0) {
        words[SUBOBJECT_FIRST] = pool(runtime, PART_BYTES, subobject->root_signature);
        words[SUBOBJECT_SECOND] = (uint32_t)subobject->root_signature.length;
    }
    add_record(runtime, PART_SUBOBJECTS, words, SUBOBJECT_WORDS);
}

Str dxil_runtime_part(const DxilProgram *program) {
    static const uint8_t order[] = {PART_STRINGS, PART_RESOURCES, PART_FUNCTIONS,
                                    PART_LISTS,   PART_BYTES,     PART_SUBOBJECTS};
    Runtime runtime = {.program = program, .job = program->job};
    ArenaMark mark = arena_mark(&runtime.job->scratch);
    for (size_t i = 0; i < PART_COUNT; i++)
        runtime.parts[i].arena = &runtime.job->scratch;
    add_name(&runtime, 0);
    for (uint32_t i = 0; i < program->listed.count; i++)
        add_resource(&runtime, program->listed.items[i]);
    add_functions(&runtime);
    for (uint32_t i = 0; dxil_validator_from(program, 14) && i < program->subobjects.count; i++)
        add_subobject(&runtime, &program->subobjects.items[i]);

    uint32_t count = 0;
    for (size_t i = 0; i < PART_COUNT; i++) {
        dxil_pad_to_word(&runtime.parts[i]);
        count += runtime.parts[i].length > 0;
    }
    Text out = {.arena = &runtime.job->arena};
    dxil_put_words(&out, BC_LIST(RUNTIME_VERSION, count));
    for (uint32_t i = 0; i < count; i++)
        dxil_put_words(&out, BC_LIST(0));
    for (size_t i = 0, written = 0; i < COUNT_OF(order); i++) {
        Str part = text_finish(&runtime.parts[order[i]]);
        if (part.length == 0)
            continue;
        dxil_set_word(&out, 8 + 4 * written++, (uint32_t)out.length);
        dxil_put_words(&out, BC_LIST(order[i], (uint32_t)part.length));
        text_append(&out, part);
    }
    arena_rewind(&runtime.job->scratch, mark);
    return text_finish(&out);
}

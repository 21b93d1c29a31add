// The RDAT part, which tells Direct3D about a library's resources, functions and subobjects.
//
// It is a few tables whose records refer to shared pools of strings, lists and bytes. A validator
// makes the part again and compares bytes, so the order in which the pools fill is part of the
// format.
#include "dxil/container/container.h"

#include <stdlib.h>

enum {
    PART_STRINGS = 1,
    PART_LISTS,
    PART_RESOURCES,
    PART_FUNCTIONS,
    PART_BYTES,
    PART_SUBOBJECTS,
    PART_COUNT
};
enum { RUNTIME_VERSION = 0x10, TABLE_HEADER_SIZE = 8, SUBOBJECT_WORDS = 6 };

typedef struct Runtime {
    const DxilProgram *program;
    Job *job;
    Text parts[PART_COUNT];
    Map strings;   // from an Atom to its offset, plus one
    Map pooled[2]; // likewise for lists and bytes, by the Atom of their contents
    uint32_t first_records[DXIL_CLASS_COUNT];
} Runtime;

static uint32_t pool(Runtime *r, Map *offsets, Text *part, Str bytes, size_t terminator_size) {
    Atom key = atom_intern(&r->job->atoms, bytes);
    if (!map_get(offsets, key)) {
        map_put(&r->job->scratch, offsets, key, (uint32_t)part->length + 1);
        text_append(part, bytes);
        text_append_bytes(part, "", terminator_size);
    }
    return map_get(offsets, key) - 1;
}

static uint32_t add_string(Runtime *r, Str text) {
    return pool(r, &r->strings, &r->parts[PART_STRINGS], text, 1);
}

static uint32_t add_name(Runtime *r, Atom name) {
    return add_string(r, atom_str(&r->job->atoms, name));
}

static uint32_t add_list(Runtime *r, const Words *items) {
    Text list = {.arena = &r->job->scratch};
    dxil_put_words(&list, &items->count, 1);
    dxil_put_words(&list, items->items, items->count);
    return pool(r, &r->pooled[0], &r->parts[PART_LISTS], text_finish(&list), 0) / 4;
}

static void add_record(Runtime *r, uint32_t table, const uint32_t *words, uint32_t count) {
    Text *part = &r->parts[table];
    if (part->length == 0)
        dxil_put_words(part, BC_LIST(0, 4 * count));
    dxil_put_words(part, words, count);
    dxil_set_word(part, 0, dxil_word_at(part->data) + 1);
}

static void add_resources(Runtime *r) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT; i++) {
        uint32_t resource_class = dxil_class_order[i];
        r->first_records[resource_class] = count;
        for (uint32_t j = 0; j < r->program->resources[resource_class].count; j++, count++) {
            const DxilResource *resource = &r->program->resources[resource_class].items[j];
            add_record(r, PART_RESOURCES,
                       BC_LIST(resource_class, resource->view.kind, j, resource->space,
                               resource->first, dxil_last_register(resource),
                               add_name(r, resource->name),
                               resource_class == DXIL_UAV ? resource->view.flags : 0));
        }
    }
}

static int compare_words(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static uint32_t add_used_resources(Runtime *r, const DxilUsage *usage) {
    Words records = {0};
    for (uint32_t i = 0; i < usage->resources.count; i++) {
        uint32_t item = usage->resources.items[i];
        vec_push(&r->job->scratch, &records, r->first_records[item >> 30] + (item << 2 >> 2));
    }
    if (records.count == 0)
        return DXIL_UNBOUND;
    qsort(records.items, records.count, sizeof *records.items, compare_words);
    return add_list(r, &records);
}

static uint32_t add_imports(Runtime *r, const DxilUsage *usage) {
    if (usage->imports.count == 0)
        return DXIL_UNBOUND;
    Words names = {0};
    uint32_t *functions = COPY_ARRAY(&r->job->scratch, usage->imports.items, usage->imports.count);
    qsort(functions, usage->imports.count, sizeof *functions, compare_words);
    for (uint32_t i = 0; i < usage->imports.count; i++) {
        uint32_t name = add_name(r, bc_symbol(r->program->module, functions[i])->name);
        vec_push(&r->job->scratch, &names, name);
    }
    return add_list(r, &names);
}

static Str unmangled(Str name) {
    Str rest = name;
    if (!str_take_prefix(&rest, "\1?"))
        return name;
    const char *end = memchr(rest.data, '@', rest.length);
    return (Str){rest.data, end ? (size_t)(end - rest.data) : rest.length};
}

static void add_function(Runtime *r, const DxilUsage *usage) {
    static const DxilEntry plain = {.stage = STAGE_LIBRARY};
    const DxilProgram *program = r->program;
    const DxilEntry *entry = usage->entry ? usage->entry : &plain;
    Str name = atom_str(&r->job->atoms, bc_symbol(program->module, usage->function)->name);
    uint32_t stage_count = dxil_validator_from(program, 18)   ? STAGE_COUNT + 1
                           : dxil_validator_from(program, 15) ? STAGE_COUNT
                                                              : STAGE_MESH;
    uint64_t features = dxil_features(usage->flags);
    uint32_t words[13] = {add_name(r, bc_symbol(program->module, usage->function)->name)};
    words[1] = add_string(r, unmangled(name));
    words[2] = add_used_resources(r, usage);
    words[3] = add_imports(r, usage);
    const uint32_t rest[] = {entry->stage,
                             dxil_is_ray_stage(entry->stage) ? entry->payload_size : 0,
                             entry->attribute_size,
                             (uint32_t)features,
                             (uint32_t)(features >> 32),
                             usage->stages & ((1U << stage_count) - 1),
                             (uint32_t)entry->stage << 16 | 6 << 4 | (usage->first_model - 60),
                             entry->wave_sizes[0] |
                                 max_u32(entry->wave_sizes[0], entry->wave_sizes[1]) << 8,
                             DXIL_UNBOUND};
    memcpy(words + 4, rest, sizeof rest);
    add_record(r, PART_FUNCTIONS, words, dxil_validator_from(program, 18) ? 13 : 11);
}

// The names of imports come before those of the functions that call them.
static void add_functions(Runtime *r) {
    const DxilProgram *program = r->program;
    Map imported = {0};
    for (uint32_t i = 0; i < program->usages.count; i++)
        for (uint32_t j = 0; j < program->usages.items[i].imports.count; j++)
            map_put(&r->job->scratch, &imported, program->usages.items[i].imports.items[j], true);
    for (uint32_t i = 0; i < program->module->symbols.count; i++)
        if (map_get(&imported, program->module->symbols.items[i]->value))
            add_name(r, program->module->symbols.items[i]->name);
    for (uint32_t i = 0; i < program->usages.count; i++)
        add_function(r, &program->usages.items[i]);
}

static void add_subobject(Runtime *r, const DxilSubobject *subobject) {
    uint32_t words[SUBOBJECT_WORDS] = {subobject->kind, add_name(r, subobject->name),
                                       subobject->numbers[0], subobject->numbers[1]};
    Words names = {0};
    for (uint32_t i = 0; i < subobject->names.count; i++) {
        uint32_t name = add_name(r, subobject->names.items[i]);
        vec_push(&r->job->scratch, &names, name);
    }
    if (subobject->kind == DXIL_HIT_GROUP) {
        for (uint32_t i = 0; i < names.count; i++)
            words[3 + i] = names.items[i];
    } else if (subobject->kind == DXIL_ASSOCIATION && names.count > 0) {
        words[2] = names.items[0];
        words[3] = add_list(r, &(Words){names.items + 1, names.count - 1, 0});
    } else if (subobject->root_signature.length > 0) {
        words[2] = pool(r, &r->pooled[1], &r->parts[PART_BYTES], subobject->root_signature, 0);
        words[3] = (uint32_t)subobject->root_signature.length;
    }
    add_record(r, PART_SUBOBJECTS, words, SUBOBJECT_WORDS);
}

Str dxil_runtime_part(const DxilProgram *program) {
    static const uint8_t order[] = {PART_STRINGS, PART_RESOURCES, PART_FUNCTIONS,
                                    PART_LISTS,   PART_BYTES,     PART_SUBOBJECTS};
    Runtime r = {.program = program, .job = program->job};
    ArenaMark mark = arena_mark(&r.job->scratch);
    for (size_t i = 0; i < PART_COUNT; i++)
        r.parts[i].arena = &r.job->scratch;
    add_name(&r, 0);
    add_resources(&r);
    add_functions(&r);
    for (uint32_t i = 0; dxil_validator_from(program, 14) && i < program->subobjects.count; i++)
        add_subobject(&r, &program->subobjects.items[i]);

    uint32_t count = 0;
    for (size_t i = 0; i < PART_COUNT; i++) {
        dxil_pad_to_word(&r.parts[i]);
        count += r.parts[i].length > 0;
    }
    Text out = {.arena = &r.job->arena};
    dxil_put_words(&out, BC_LIST(RUNTIME_VERSION, count));
    for (uint32_t i = 0; i < count; i++)
        dxil_put_words(&out, BC_LIST(0));
    for (size_t i = 0, written = 0; i < COUNT_OF(order); i++) {
        Str part = text_finish(&r.parts[order[i]]);
        if (part.length == 0)
            continue;
        dxil_set_word(&out, 8 + 4 * written++, (uint32_t)out.length);
        dxil_put_words(&out, BC_LIST(order[i], (uint32_t)part.length));
        text_append(&out, part);
    }
    arena_rewind(&r.job->scratch, mark);
    return text_finish(&out);
}

// Reading

static Str slice(Job *job, Str data, uint64_t offset, uint64_t size) {
    if (offset + size > data.length)
        job_fatal(job, 0, "an offset in the RDAT part is out of range");
    return (Str){data.data + offset, (size_t)size};
}

static Atom name_at(Job *job, Str strings, uint32_t offset) {
    const char *start = slice(job, strings, offset, 1).data;
    const char *end = memchr(start, '\0', strings.length - offset);
    if (!end)
        job_fatal(job, 0, "a string in the RDAT part has no end");
    return atom_intern(&job->atoms, (Str){start, (size_t)(end - start)});
}

static DxilSubobject read_subobject(Job *job, const Str *parts, Str record) {
    DxilSubobject subobject = {.kind = (DxilSubobjectKind)dxil_word_in(record, 0),
                               .name = name_at(job, parts[PART_STRINGS], dxil_word_in(record, 4)),
                               .numbers = {dxil_word_in(record, 8), dxil_word_in(record, 12)}};
    Str names = {0};
    if (subobject.kind == DXIL_HIT_GROUP) {
        names = slice(job, record, 12, 12);
    } else if (subobject.kind == DXIL_ASSOCIATION) {
        uint64_t list = UINT64_C(4) * subobject.numbers[1];
        names = slice(job, parts[PART_LISTS], list + 4,
                      UINT64_C(4) * dxil_word_in(parts[PART_LISTS], list));
        Atom name = name_at(job, parts[PART_STRINGS], subobject.numbers[0]);
        vec_push(&job->arena, &subobject.names, name);
    } else if (subobject.kind == DXIL_GLOBAL_ROOT_SIGNATURE ||
               subobject.kind == DXIL_LOCAL_ROOT_SIGNATURE) {
        subobject.root_signature =
            slice(job, parts[PART_BYTES], subobject.numbers[0], subobject.numbers[1]);
    }
    for (size_t at = 0; at < names.length; at += 4) {
        Atom name = name_at(job, parts[PART_STRINGS], dxil_word_in(names, at));
        vec_push(&job->arena, &subobject.names, name);
    }
    return subobject;
}

void dxil_read_subobjects(DxilProgram *program, Str runtime_part) {
    Job *job = program->job;
    Str parts[PART_COUNT] = {{0}};
    Str offsets = slice(job, runtime_part, 8, UINT64_C(4) * dxil_word_in(runtime_part, 4));
    for (size_t at = 0; at < offsets.length; at += 4) {
        uint64_t offset = dxil_word_in(offsets, at);
        uint32_t kind = dxil_word_in(runtime_part, offset);
        if (kind < PART_COUNT)
            parts[kind] =
                slice(job, runtime_part, offset + 8, dxil_word_in(runtime_part, offset + 4));
    }
    Str table = parts[PART_SUBOBJECTS];
    uint64_t stride = max_u32(dxil_word_in(table, 4), 4 * SUBOBJECT_WORDS);
    for (uint32_t i = 0; i < dxil_word_in(table, 0); i++) {
        DxilSubobject subobject =
            read_subobject(job, parts, slice(job, table, TABLE_HEADER_SIZE + i * stride, stride));
        vec_push(&job->arena, &program->subobjects, subobject);
    }
}

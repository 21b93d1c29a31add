// Look-ups in the grammar's tables.
#include "spirv/core/grammar.h"

const SpirvEntry *spirv_entry(SpirvKind kind, uint32_t value) {
    const SpirvEntry *entries = &spirv_entries[spirv_kinds[kind].first_entry];
    uint32_t low = 0;
    uint32_t high = spirv_kinds[kind].entry_count;
    if (value < high && entries[value].value == value)
        return &entries[value];
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (entries[middle].value == value)
            return &entries[middle];
        if (entries[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const SpirvEntry *spirv_entry_named(SpirvKind kind, Str name) {
    const SpirvEntry *entries = &spirv_entries[spirv_kinds[kind].first_entry];
    for (uint32_t i = 0; i < spirv_kinds[kind].entry_count; i++) {
        if (str_equal(name, str_of(spirv_name(entries[i].name))))
            return &entries[i];
    }
    for (uint32_t i = 0; i < SPIRV_ALIAS_COUNT; i++) {
        const SpirvEntry *entry = &spirv_entries[spirv_aliases[i].entry];
        if (entry->kind == kind && str_equal(name, str_of(spirv_name(spirv_aliases[i].name))))
            return entry;
    }
    return NULL;
}

const char *spirv_value_name(SpirvKind kind, uint32_t value) {
    const SpirvEntry *entry = spirv_entry(kind, value);
    return entry ? spirv_name(entry->name) : "unknown";
}

bool spirv_find_set(Str import_name, SpirvKind *set) {
    for (uint32_t kind = SpvKindGlsl; kind < SPIRV_KIND_COUNT; kind++) {
        const char *name = spirv_name(spirv_kinds[kind].name);
        bool takes_version = name[strlen(name) - 1] == '.';
        Str rest = import_name;
        if (str_take_prefix(&rest, name) && (takes_version || rest.length == 0)) {
            *set = (SpirvKind)kind;
            return true;
        }
    }
    return false;
}

// Prints each row of the language's tables, for rows_are_tested.py:
// TABLE NAME IS_REFUSED LEAST_ARGUMENTS MOST_ARGUMENTS OBJECTS
#include "hlsl/sema/intrinsics.h"

#include <stdio.h>
#include <string.h>

// A pattern for the types that have a method, where only they tell its row from another.
static const char *objects_of(const Intrinsic *row) {
    static const struct {
        uint32_t receivers;
        const char *pattern;
    } groups[] = {{ON_MIPPED, "Texture[123]D(Array)?"},
                  {ON_READ_ONLY_SAMPLES, "Texture2DMS(Array)?"},
                  {ON_WRITABLE_SAMPLES, "RWTexture2DMS(Array)?"},
                  {ON_FLAT_TEXELS, "RWTexture[123]D(Array)?|(RW)?Buffer"},
                  {ON_STRUCTURED, "(RW)?StructuredBuffer"},
                  {ON_RAW, "(RW)?ByteAddressBuffer"},
                  {ON_APPEND, "AppendStructuredBuffer"},
                  {ON_STREAM, "(Point|Line|Triangle)Stream"}};
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        if (row->receivers == groups[i].receivers)
            return groups[i].pattern;
    return "-";
}

static void print_intrinsics(const char *table, const char *prefix, const Intrinsic *row) {
    for (; row->name; row++) {
        int least = 0, most = 0;
        bool is_optional = false;
        for (int i = 0; i < MAX_INTRINSIC_PARAMETERS && row->parameters[i]; i++) {
            if (row->parameters[i] == PATTERN_OPTIONAL) {
                is_optional = true;
            } else if (row->parameters[i] == PATTERN_MORE) {
                most = MAX_INTRINSIC_ARGUMENTS;
            } else {
                least += !is_optional;
                most++;
            }
        }
        if (row->handler == HANDLER_DIMENSIONS)
            most = MAX_INTRINSIC_ARGUMENTS;
        printf("%s %s%s %d %d %d %s\n", table, prefix, row->name,
               row->handler == HANDLER_UNIMPLEMENTED, least, most, objects_of(row));
    }
}

static void print_name(const char *table, const char *name, bool is_refused) {
    if (*name && strcmp(name, "none") != 0)
        printf("%s %s %d 0 0 -\n", table, name, is_refused);
}

static bool is_for_work_graphs(AttributeKind kind) {
    return kind >= ATTRIBUTE_NODE_LAUNCH && kind <= ATTRIBUTE_NODE_MAX_RECURSION;
}

int main(void) {
    print_intrinsics("intrinsic", "", intrinsic_functions);
    print_intrinsics("intrinsic", "vk::", intrinsic_vk_functions);
    print_intrinsics("intrinsic", "", intrinsic_dx_functions);
    print_intrinsics("intrinsic", "HitObject::", intrinsic_hit_functions);
    print_intrinsics("method", "", intrinsic_methods);
#define ATTRIBUTE(id, name, ...) print_name("attribute", name, is_for_work_graphs(ATTRIBUTE_##id));
#include "hlsl/sema/attributes.def"
#define SEMANTIC(id, name, ...) print_name("semantic", name, false);
#include "interface/semantics.def"
#define SYSTEM_VALUE(id, name) print_name("system-value", name, false);
#include "ir/system_values.def"
    return 0;
}

// The model as JSON. A field that does not apply is left out.
#include "base/number.h"
#include "reflect/reflect.h"

#include <inttypes.h>
#include <math.h>

// Deep types are mostly indentation, so the limit on types does not bound their text.
enum { MAX_LENGTH = 1 << 28 };

typedef struct Json {
    Job *job;
    Text text;
    uint32_t depth;
    bool needs_comma;
} Json;

static void start_line(Json *json) {
    static const char spaces[] = "                                ";
    if (json->text.length > MAX_LENGTH)
        job_fatal(json->job, 0, "the JSON passes the limit of %d bytes", MAX_LENGTH);
    text_putc(&json->text, '\n');
    for (uint32_t left = 2 * json->depth; left > 0;) {
        uint32_t count = min_u32(left, sizeof spaces - 1);
        text_append_bytes(&json->text, spaces, count);
        left -= count;
    }
}

// `key` is null in a list.
static void start_value(Json *json, const char *key) {
    if (json->needs_comma)
        text_putc(&json->text, ',');
    if (json->depth > 0)
        start_line(json);
    if (key) {
        text_putc(&json->text, '"');
        text_puts(&json->text, key);
        text_puts(&json->text, "\": ");
    }
    json->needs_comma = true;
}

static void open_group(Json *json, const char *key, char bracket) {
    start_value(json, key);
    text_putc(&json->text, bracket);
    json->depth++;
    json->needs_comma = false;
}

static void close_group(Json *json, char bracket) {
    json->depth--;
    if (json->needs_comma)
        start_line(json);
    text_putc(&json->text, bracket);
    json->needs_comma = true;
}

static void put_string(Json *json, const char *key, const char *value) {
    start_value(json, key);
    text_put_json_string(&json->text, value);
}

static void put_number(Json *json, const char *key, uint32_t value) {
    if (value == UMBER_NONE)
        return;
    start_value(json, key);
    text_format(&json->text, "%" PRIu32, value);
}

static void put_bool(Json *json, const char *key, bool value) {
    start_value(json, key);
    text_puts(&json->text, value ? "true" : "false");
}

static void put_names(Json *json, const char *name, const char *full_name) {
    put_string(json, "name", name);
    if (strcmp(name, full_name) != 0)
        put_string(json, "full_name", full_name);
}

static void put_bit_fields(Json *json, const UmberBitField *const *fields) {
    open_group(json, "bit_fields", '[');
    for (; *fields; fields++) {
        open_group(json, NULL, '{');
        put_string(json, "name", (*fields)->name);
        put_number(json, "first_bit", (*fields)->first_bit);
        put_number(json, "bit_count", (*fields)->bit_count);
        close_group(json, '}');
    }
    close_group(json, ']');
}

static void put_type(Json *json, const char *key, const UmberType *type) {
    static const char kinds[][8] = {"other", "scalar", "vector", "matrix",
                                    "array", "struct", "pointer"};
    static const char scalars[][6] = {"bool", "int", "uint", "float"};
    open_group(json, key, '{');
    put_string(json, "kind", kinds[type->kind]);
    put_number(json, "size", type->size);
    if (type->rows > 0) {
        put_string(json, "scalar", scalars[type->scalar]);
        put_number(json, "bits", type->bits);
        put_number(json, "rows", type->rows);
        put_number(json, "columns", type->columns);
    }
    if (type->is_bool)
        put_bool(json, "is_bool", true);
    if (type->is_minimum_precision)
        put_bool(json, "is_minimum_precision", true);
    if (type->stride > 0)
        put_number(json, "stride", type->stride);
    if (type->kind == UMBER_TYPE_MATRIX && type->stride > 0)
        put_bool(json, "is_row_major", type->is_row_major);
    if (type->kind == UMBER_TYPE_ARRAY) {
        put_number(json, "count", type->count);
        put_type(json, "element", type->element);
    }
    if (type->kind == UMBER_TYPE_STRUCT) {
        put_names(json, type->name, type->full_name);
        open_group(json, "members", '[');
        for (const UmberMember *const *member = type->members; *member; member++) {
            open_group(json, NULL, '{');
            put_names(json, (*member)->name, (*member)->full_name);
            put_number(json, "offset", (*member)->offset);
            put_bool(json, "is_used", (*member)->is_used);
            put_type(json, "type", (*member)->type);
            if ((*member)->bit_fields[0])
                put_bit_fields(json, (*member)->bit_fields);
            close_group(json, '}');
        }
        close_group(json, ']');
    }
    close_group(json, '}');
}

static void put_varyings(Json *json, const char *key, const UmberVarying *const *list) {
    open_group(json, key, '[');
    for (; *list; list++) {
        const UmberVarying *varying = *list;
        open_group(json, NULL, '{');
        put_string(json, "name", varying->name);
        if (varying->semantic[0] != '\0') {
            put_string(json, "semantic", varying->semantic);
            put_number(json, "semantic_index", varying->semantic_index);
        }
        if (varying->builtin[0] != '\0')
            put_string(json, "builtin", varying->builtin);
        put_number(json, "location", varying->location);
        put_number(json, "component", varying->component);
        put_type(json, "type", varying->type);
        close_group(json, '}');
    }
    close_group(json, ']');
}

static void put_entry_point(Json *json, const UmberEntryPoint *entry) {
    open_group(json, NULL, '{');
    put_string(json, "name", entry->name);
    put_string(json, "stage", entry->stage);
    const uint32_t *counts = entry->thread_count;
    if (counts[0] > 0) {
        start_value(json, "thread_count");
        text_format(&json->text, "[%" PRIu32 ", %" PRIu32 ", %" PRIu32 "]", counts[0], counts[1],
                    counts[2]);
    }
    put_varyings(json, "inputs", entry->inputs);
    put_varyings(json, "outputs", entry->outputs);
    close_group(json, '}');
}

static void put_resource(Json *json, const UmberResource *resource) {
    static const char kinds[][24] = {
        "constant_buffer", "storage_buffer",   "texel_buffer",     "texture",
        "sampler",         "combined_texture", "input_attachment", "acceleration_structure",
        "push_constants",  "shader_record"};
    static const char dimensions[][5] = {"", "1d", "2d", "3d", "cube"};
    open_group(json, NULL, '{');
    put_string(json, "name", resource->name);
    put_string(json, "kind", kinds[resource->kind]);
    put_number(json, "set", resource->set);
    put_number(json, "binding", resource->binding);
    if (resource->register_class != '\0')
        put_string(json, "register_class", (char[]){resource->register_class, '\0'});
    put_number(json, "count", resource->count);
    put_bool(json, "is_writable", resource->is_writable);
    put_bool(json, "is_used", resource->is_used);
    if (resource->dimension != UMBER_DIMENSION_NONE) {
        put_string(json, "dimension", dimensions[resource->dimension]);
        put_bool(json, "is_arrayed", resource->is_arrayed);
        put_bool(json, "is_multisampled", resource->is_multisampled);
    }
    if (resource->format)
        put_string(json, "format", resource->format);
    put_number(json, "attachment_index", resource->attachment_index);
    if (resource->type)
        put_type(json, "type", resource->type);
    close_group(json, '}');
}

// JSON has no infinity and no NaN, so those are null.
static void put_scalar(Json *json, const char *key, const UmberType *type, uint64_t bits) {
    if (type->scalar == UMBER_SCALAR_BOOL) {
        put_bool(json, key, bits != 0);
        return;
    }
    start_value(json, key);
    uint64_t sign = UINT64_C(1) << ((type->bits - 1) % 64);
    if (type->scalar == UMBER_SCALAR_UINT)
        text_format(&json->text, "%" PRIu64, bits);
    else if (type->scalar == UMBER_SCALAR_INT)
        text_format(&json->text, "%" PRId64, (int64_t)((bits ^ sign) - sign));
    else if (type->bits >= 16 && isfinite(float_from_bits(bits, type->bits)))
        number_print_general(&json->text, float_from_bits(bits, type->bits),
                             type->bits == 64 ? 17 : 9);
    else
        text_puts(&json->text, "null");
}

static void put_constant(Json *json, const UmberSpecialisationConstant *constant) {
    open_group(json, NULL, '{');
    put_string(json, "name", constant->name);
    put_number(json, "id", constant->id);
    put_scalar(json, "default", constant->type, constant->default_bits);
    put_type(json, "type", constant->type);
    close_group(json, '}');
}

Str reflect_json(Job *job, const UmberReflection *reflection) {
    Json json = {.job = job, .text = {.arena = &job->arena}};
    open_group(&json, NULL, '{');
    put_string(&json, "target", reflection->target);
    open_group(&json, "entry_points", '[');
    for (size_t i = 0; reflection->entry_points[i]; i++)
        put_entry_point(&json, reflection->entry_points[i]);
    close_group(&json, ']');
    open_group(&json, "resources", '[');
    for (size_t i = 0; reflection->resources[i]; i++)
        put_resource(&json, reflection->resources[i]);
    close_group(&json, ']');
    open_group(&json, "specialisation_constants", '[');
    for (size_t i = 0; reflection->specialisation_constants[i]; i++)
        put_constant(&json, reflection->specialisation_constants[i]);
    close_group(&json, ']');
    close_group(&json, '}');
    text_putc(&json.text, '\n');
    return text_finish(&json.text);
}

// The signatures of intrinsics, spelt from the rows that the checker matches calls against.
// `floatN` is a scalar, a vector or a matrix of floats, with one shape throughout a signature.
#include "hlsl/analysis/analysis.h"

static const struct {
    const char *name, *shape, *element, *direction;
} patterns[] = {
    {"", "SPECIAL", "", "IN"},
#define PATTERN(id, shape, element, direction) {#id, #shape, #element, #direction},
#include "hlsl/sema/patterns.def"
#undef PATTERN
};

static const char *special_type(Pattern pattern) {
    switch (pattern) {
    case PATTERN_NONE:
        return "void";
    case PATTERN_SAMPLER:
    case PATTERN_ANY_SAMPLER:
        return "SamplerState";
    case PATTERN_COMPARISON_SAMPLER:
        return "SamplerComparisonState";
    case PATTERN_TEXTURE:
        return "Texture2D";
    case PATTERN_STRING:
        return "string";
    case PATTERN_SCENE:
        return "RaytracingAccelerationStructure";
    case PATTERN_HIT_OBJECT:
        return "dx::HitObject";
    case PATTERN_RAY_QUERY:
        return "RayQuery";
    case PATTERN_RAY:
        return "RayDesc";
    default:
        return "T";
    }
}

static const char *class_name(ElementClass class) {
    switch (class) {
    case CLASS_FLOAT:
    case CLASS_WIDE_FLOAT:
    case CLASS_ONLY_FLOAT:
        return "float";
    case CLASS_INTEGER:
    case CLASS_ONLY_INTEGER:
        return "int";
    case CLASS_DOUBLE:
        return "double";
    case CLASS_ANY:
        return "any";
    default:
        return "number";
    }
}

static void put_lower_case(Text *text, const char *word) {
    for (; *word != '\0'; word++)
        text_putc(text, (char)(*word >= 'A' && *word <= 'Z' ? *word | 0x20 : *word));
}

static void put_shape(Text *text, const char *shape, const Type *object) {
    unsigned lanes = 0;
    if (strcmp(shape, "AXES") == 0 || strncmp(shape, "LOCATION", strlen("LOCATION")) == 0)
        lanes = texture_axes(object->object) + (strcmp(shape, "LOCATION_AND_LEVEL") == 0) +
                (shape[0] == 'L' && (object->object->flags & IR_RESOURCE_ARRAYED));
    if (lanes > 1)
        text_format(text, "%u", lanes);
    else if (lanes == 0 && strcmp(shape, "1") != 0)
        put_lower_case(text, char_is_digit(shape[0]) ? shape : "");
    if (lanes == 0 && !char_is_digit(shape[0]))
        text_putc(text, 'N');
}

static void put_type(Analysis *a, Text *text, Pattern pattern, const Intrinsic *row,
                     const Type *object) {
    const char *element = patterns[pattern].element;
    if (pattern == PATTERN_ELEMENT && object->element != NULL) {
        text_puts(text, type_name(a->sightings.parser->types, object->element));
        return;
    }
    if (strcmp(patterns[pattern].shape, "SPECIAL") == 0) {
        text_puts(text, special_type(pattern));
        return;
    }
    if (strcmp(element, "GENERIC") == 0)
        element = class_name((ElementClass)row->elements);
    else if (strcmp(element, "TEXEL") == 0)
        element = scalar_name((Scalar)object->element->scalar);
    put_lower_case(text, element);
    text_puts(text, char_is_digit(element[strlen(element) - 1]) ? "_t" : "");
    put_shape(text, patterns[pattern].shape, object);
}

// A pattern such as COORDINATES says what its argument is for, and one such as FLOAT3 does not.
static bool is_descriptive(Pattern pattern) {
    const char *name = patterns[pattern].name, *element = patterns[pattern].element;
    return strncmp(name, element, strlen(element)) != 0 && strncmp(name, "HALF", 4) != 0 &&
           !(name[0] == 'T' && name[1] != 'E') && pattern != PATTERN_ANY &&
           pattern != PATTERN_DIMENSION;
}

// The names of the parameters that no pattern describes, in their order. A key may end with `*`,
// or start with `.` for a method. The first that fits counts.
static const struct {
    const char *key, *names;
} parameter_names[] = {
    {"atan2", "y x"},
    {"clamp", "x low high"},
    {"faceforward", "normal incident surface_normal"},
    {"fmod", "x divisor"},
    {"frexp", "x exponent"},
    {"ldexp", "x exponent"},
    {"lerp", "from to amount"},
    {"lit", "n_dot_l n_dot_h exponent"},
    {"modf", "x whole"},
    {"pow", "base exponent"},
    {"reflect", "incident normal"},
    {"refract", "incident normal eta"},
    {"select", "condition if_true if_false"},
    {"sincos", "angle sine cosine"},
    {"smoothstep", "low high x"},
    {"step", "edge x"},
    {"asdouble", "low_bits high_bits"},
    {"asuint", "value low_bits high_bits"},
    {"dot2add", "a b sum"},
    {"dot4add*", "a b sum"},
    {"msad4", "reference source sum"},
    {"Barrier", "memory semantic_flags"},
    {"EvaluateAttributeAtSample", "attribute sample_index"},
    {"EvaluateAttributeSnapped", "attribute offset"},
    {"GetAttributeAtVertex", "attribute vertex"},
    {"InterlockedCompare*", "expected value original"},
    {"Interlocked*", "value"},
    {"QuadReadLaneAt", "value lane"},
    {"WaveReadLaneAt", "value lane"},
    {"WaveMultiPrefix*", "value mask"},
    {"DispatchMesh", "groups_x groups_y groups_z"},
    {"SetMeshOutputCounts", "vertex_count primitive_count"},
    {"CallShader", "shader_index"},
    {"MakeMiss", "ray_flags miss_index"},
    {"MaybeReorderThread", "hint hint_bit_count"},
    {"ReportHit", "t hit_kind"},
    {"TraceRay", "ray_flags instance_mask hit_group_offset geometry_multiplier miss_index"},
    {"RawBufferLoad", "address alignment"},
    {"RawBufferStore", "address value alignment"},
    {".CommitProceduralPrimitiveHit", "t"},
    {".InterlockedCompare*", "offset expected value original"},
    {".Interlocked*", "offset value original"},
    {".Store*", "offset value"},
    {".TraceRayInline", "ray_flags instance_mask"},
};

static const char *name_dimensions(Analysis *a, const Object *object, const uint8_t *list) {
    if (object->kind != OBJECT_TEXTURE)
        return object->kind == OBJECT_RAW_BUFFER ? "bytes" : "count stride";
    static const char *const sizes[] = {"width", "width height", "width height depth"};
    unsigned axes = object->dimension == IR_DIMENSION_CUBE ? 2 : texture_axes(object);
    return str_format(a->answers, "%s%s%s %s", list[0] == PATTERN_DIMENSION ? "" : "level ",
                      sizes[axes - 1], object->flags & IR_RESOURCE_ARRAYED ? " layers" : "",
                      object->flags & IR_RESOURCE_MULTISAMPLED ? "samples" : "levels");
}

static const char *name_parameters(Analysis *a, const Intrinsic *row, const Type *object,
                                   const uint8_t *list) {
    if (row->handler == HANDLER_DIMENSIONS)
        return name_dimensions(a, object->object, list);
    if (row->handler == HANDLER_RAW_LOAD || row->handler == HANDLER_STRUCTURED_LOAD)
        return row->handler == HANDLER_RAW_LOAD ? "offset" : "index";
    const char *name = str_format(a->answers, "%s%s", object != NULL ? "." : "", row->name);
    for (size_t i = 0; i < COUNT_OF(parameter_names); i++) {
        const char *key = parameter_names[i].key;
        size_t length = strcspn(key, "*");
        if (strncmp(name, key, length + (key[length] != '*')) == 0)
            return parameter_names[i].names;
    }
    return "";
}

static const char *spell_form(Analysis *a, const Intrinsic *row, const Type *object,
                              const uint8_t *list, uint32_t count) {
    Text text = {.arena = a->answers};
    put_type(a, &text, (Pattern)row->result, row, object);
    text_format(&text, " %s(", row->name);
    const char *names = name_parameters(a, row, object, list);
    char letter = 'a';
    for (uint32_t i = 0; i < count; i++) {
        Pattern pattern = (Pattern)list[i];
        const char *direction = patterns[pattern].direction;
        text_puts(&text, i > 0 ? ", " : "");
        if (strstr(direction, "OUT") != NULL) {
            put_lower_case(&text, direction);
            text_putc(&text, ' ');
        }
        put_type(a, &text, pattern, row, object);
        text_putc(&text, ' ');
        size_t length = strcspn(names, " ");
        if (is_descriptive(pattern)) {
            put_lower_case(&text, patterns[pattern].name);
        } else if (length > 0) {
            text_append(&text, (Str){names, length});
            names += length + (names[length] == ' ');
        } else {
            text_putc(&text, letter++);
        }
    }
    if (memchr(row->parameters, PATTERN_MORE, sizeof row->parameters) != NULL)
        text_puts(&text, count > 0 ? ", ..." : "...");
    text_putc(&text, ')');
    return text_finish(&text).data;
}

void list_intrinsic_forms(Analysis *a, const Intrinsic *row, const Type *object, bool only_longest,
                          StringList *forms) {
    const uint8_t *more = memchr(row->parameters, PATTERN_MORE, sizeof row->parameters);
    uint32_t most = more != NULL ? (uint32_t)(more - row->parameters) : MAX_INTRINSIC_PARAMETERS;
    uint32_t before = forms->count;
    for (uint32_t count = more != NULL ? most : 0; count <= most; count++) {
        uint8_t list[MAX_INTRINSIC_ARGUMENTS];
        if (!intrinsic_takes(row, object, count, list))
            continue;
        const char *form = spell_form(a, row, object, list, count);
        forms->count = only_longest ? before : forms->count;
        vec_push(a->answers, forms, form);
    }
}

static bool has_row(const Type *object, const Intrinsic *row) {
    uint8_t list[MAX_INTRINSIC_ARGUMENTS];
    for (uint32_t count = 0; count <= MAX_INTRINSIC_PARAMETERS; count++)
        if (intrinsic_takes(row, object, count, list))
            return true;
    return false;
}

const Intrinsic *next_intrinsic(Analysis *a, const Meaning *meaning, const Intrinsic *row) {
    const char *name = atom_text(&a->job->atoms, meaning->name);
    for (row = row != NULL ? row + 1 : intrinsic_methods; row->name != NULL; row++)
        if (row->name[0] == name[0] && strcmp(row->name, name) == 0 && has_row(meaning->type, row))
            return row;
    return NULL;
}

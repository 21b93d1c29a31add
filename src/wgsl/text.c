// Builds the writer's text, and turns the source's names into identifiers.
#include "wgsl/writer.h"

// Keywords, reserved words, and the predeclared names that the writer relies on. Vector, matrix,
// texture, atomic and subgroup names are found by their prefixes.
static const char reserved[][22] = {
    // clang-format off
    "NULL", "Self", "abs", "abstract", "acos", "acosh", "active", "alias", "alignas", "alignof",
    "all", "any", "array", "arrayLength", "as", "asin", "asinh", "asm", "asm_fragment", "async",
    "atan", "atan2", "atanh", "atomic", "attribute", "auto", "await", "become", "binding_array",
    "bitcast", "bool", "break", "case", "cast", "catch", "ceil", "clamp", "class", "co_await",
    "co_return", "co_yield", "coherent", "column_major", "common", "compile", "compile_fragment",
    "concept", "const", "const_assert", "const_cast", "consteval", "constexpr", "constinit",
    "continue", "continuing", "cos", "cosh", "countOneBits", "crate", "cross", "debugger",
    "decltype", "default", "degrees", "delete", "demote", "demote_to_helper", "determinant",
    "diagnostic", "discard", "distance", "do", "dot", "dot4I8Packed", "dot4U8Packed", "dpdx",
    "dpdxCoarse", "dpdxFine", "dpdy", "dpdyCoarse", "dpdyFine", "dynamic_cast", "else", "enable",
    "enum", "exp", "exp2", "explicit", "export", "extends", "extern", "external", "extractBits",
    "f16", "f32", "faceForward", "fallthrough", "false", "filter", "final", "finally",
    "firstLeadingBit", "firstTrailingBit", "float_from_bits", "floor", "fma", "fn", "for", "fract",
    "frexp", "friend", "from", "function", "fwidth", "fwidthCoarse", "fwidthFine", "fxgroup", "get",
    "goto", "groupshared", "highp", "i32", "if", "immediate", "impl", "implements", "import",
    "inline", "insertBits", "instanceof", "interface", "inverseSqrt", "layout", "ldexp", "length",
    "let", "log", "log2", "loop", "lowp", "macro", "macro_rules", "match", "max", "mediump", "meta",
    "min", "mix", "mod", "modf", "module", "move", "mut", "mutable", "namespace", "new", "nil",
    "noexcept", "noinline", "nointerpolation", "non_coherent", "noncoherent", "noperspective",
    "normalize", "null", "nullptr", "of", "operator", "override", "pack2x16float", "pack2x16snorm",
    "pack2x16unorm", "pack4x8snorm", "pack4x8unorm", "package", "packoffset", "partition", "pass",
    "patch", "pixelfragment", "pow", "precise", "precision", "premerge", "priv", "private",
    "protected", "ptr", "pub", "public", "quantizeToF16", "radians", "read", "read_write",
    "readonly", "ref", "reflect", "refract", "regardless", "register", "reinterpret_cast",
    "require", "requires", "resource", "restrict", "return", "reverseBits", "round", "sampler",
    "sampler_comparison", "saturate", "select", "self", "set", "shared", "sign", "sin", "sinh",
    "sizeof", "smooth", "smoothstep", "snorm", "sqrt", "static", "static_assert", "static_cast",
    "std", "step", "storage", "storageBarrier", "struct", "subroutine", "super", "switch", "tan",
    "tanh", "target", "template", "this", "thread_local", "throw", "trait", "transpose", "true",
    "trunc", "try", "type", "typedef", "typeid", "typename", "typeof", "u32", "uniform", "union",
    "unless", "unorm", "unpack2x16float", "unpack2x16snorm", "unpack2x16unorm", "unpack4x8snorm",
    "unpack4x8unorm", "unsafe", "unsized", "use", "using", "var", "varying", "virtual", "volatile",
    "wgsl", "where", "while", "with", "workgroup", "workgroupBarrier", "write", "writeonly",
    "yield",
    // clang-format on
};

static void append_number(Text *text, uint32_t number) {
    char digits[10];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    text_append_bytes(text, digits + start, sizeof digits - start);
}

// Constants and copies are spelt out part by part, which can take far more text than code.
static void count_text(Writer *writer, size_t length) {
    writer->text_length += length;
    if (writer->text_length > writer->text_limit)
        job_fatal(writer->job, writer->loc,
                  "the WGSL passes the limit of %llu bytes for a shader of this size",
                  (unsigned long long)writer->text_limit);
}

// The C library's formatting would take most of the writer's time.
static void append_values(Writer *writer, Text *text, const char *format, va_list values) {
    size_t start = text->length;
    for (const char *mark; (mark = strchr(format, '%')) != NULL; format = mark + 2) {
        text_append_bytes(text, format, (size_t)(mark - format));
        if (mark[1] == 's')
            text_puts(text, va_arg(values, const char *));
        else
            append_number(text, va_arg(values, uint32_t));
    }
    text_puts(text, format);
    count_text(writer, text->length - start);
}

void wgsl_append(Writer *writer, Text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    append_values(writer, text, format, values);
    va_end(values);
}

const char *wgsl_format(Writer *writer, const char *format, ...) {
    Text *spare = &writer->code;
    size_t start = spare->length;
    va_list values;
    va_start(values, format);
    append_values(writer, spare, format, values);
    va_end(values);
    const char *text = str_copy(writer->arena, (Str){spare->data + start, spare->length - start});
    spare->length = start;
    return text;
}

void wgsl_line(Writer *writer, const char *format, ...) {
    Text *code = &writer->code;
    writer->indent -= format[0] == '}';
    for (uint32_t i = 0; i < writer->indent; i++)
        text_append(code, STR("  "));
    va_list values;
    va_start(values, format);
    append_values(writer, code, format, values);
    va_end(values);
    writer->indent += code->data[code->length - 1] == '{';
    text_putc(code, '\n');
}

void wgsl_list(Writer *writer, Text *list, const char *item) {
    Str text = str_of(item);
    count_text(writer, text.length);
    if (list->length > 0)
        text_append(list, STR(", "));
    text_append(list, text);
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool has_reserved_form(Str name) {
    static const char families[][10] = {"texture", "atomic", "subgroup", "quad"};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        Str rest = name;
        if (str_take_prefix(&rest, families[i]) && rest.length > 0 &&
            strchr("_ABCDEGILMNOSX", *rest.data))
            return name.data[name.length - 1] != '_';
    }
    bool is_temporary = name.data[0] == 'v' && is_digit(name.data[1]);
    if (is_temporary)
        return strspn(name.data + 1, "0123456789") == name.length - 1;
    return (str_take_prefix(&name, "vec") || str_take_prefix(&name, "mat")) &&
           is_digit(name.data[0]) && strspn(name.data, "234xfhiu") == name.length;
}

static bool is_reserved(Str name) {
    size_t low = 0, high = COUNT_OF(reserved);
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = strcmp(name.data, reserved[middle]);
        if (order == 0)
            return true;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return has_reserved_form(name) || wgsl_is_texel_format(name.data);
}

// WGSL takes all of Unicode's letters. These are the common alphabets, which every browser knows.
static bool is_name_letter(uint32_t point) {
    static const uint16_t ranges[][2] = {{'A', 'Z'},       {'a', 'z'},       {0xC0, 0xD6},
                                         {0xD8, 0xF6},     {0xF8, 0x24F},    {0x391, 0x3A1},
                                         {0x3A3, 0x3CE},   {0x400, 0x481},   {0x3041, 0x3096},
                                         {0x30A1, 0x30FA}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}};
    for (size_t i = 0; i < COUNT_OF(ranges) && ranges[i][0] <= point; i++)
        if (point <= ranges[i][1])
            return true;
    return false;
}

static bool starts_with_letter(const char *text) {
    return is_name_letter(utf8_take(&text));
}

static Str make_identifier(Writer *writer, const char *wanted) {
    // What follows a bracket is the signature that glslang adds to a function's name.
    size_t length = strcspn(wanted, "(");
    char *name = arena_alloc(writer->arena, length + 3), *end = name;
    bool starts_well =
        starts_with_letter(wanted) ||
        (wanted[0] == '_' && (starts_with_letter(wanted + 1) || is_digit(wanted[1])));
    if (!starts_well)
        *end++ = 'x';
    for (const char *at = wanted, *next = wanted; at < wanted + length; at = next) {
        if (!is_name_letter(utf8_take(&next)) && !is_digit(*at))
            *end++ = '_';
        else
            while (at < next)
                *end++ = *at++;
    }
    if (is_reserved((Str){name, (size_t)(end - name)}))
        *end++ = '_';
    return (Str){name, (size_t)(end - name)};
}

const char *wgsl_name_in(Writer *writer, Map *scope, const char *wanted) {
    Atoms *atoms = &writer->job->atoms;
    Atom base = atom_intern(atoms, make_identifier(writer, wanted)), name = base;
    while (map_get(scope, name)) {
        uint32_t suffix = map_get(scope, base);
        map_put(writer->arena, scope, base, suffix + 1);
        name = atom_intern(atoms,
                           str_of(wgsl_format(writer, "%s_%u", atom_text(atoms, base), suffix)));
    }
    map_put(writer->arena, scope, name, 1);
    return atom_text(atoms, name);
}

const char *wgsl_name(Writer *writer, Atom wanted, const char *otherwise) {
    const char *text = wanted ? atom_text(&writer->job->atoms, wanted) : otherwise;
    return wgsl_name_in(writer, &writer->names, text);
}

const char *wgsl_local_name(Writer *writer, Atom wanted) {
    return wanted ? wgsl_name(writer, wanted, "")
                  : wgsl_format(writer, "v%u", ++writer->temporary_count);
}

void wgsl_refuse(Writer *writer, const char *construct) {
    job_fatal(writer->job, writer->loc, "WGSL cannot express %s", construct);
}

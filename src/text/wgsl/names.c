// What WGSL allows in an identifier.
#include "text/wgsl/writer.h"

#include <stdlib.h>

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

static bool has_reserved_form(Str name) {
    static const char families[][10] = {"texture", "atomic", "subgroup", "quad"};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        Str rest = name;
        if (str_take_prefix(&rest, families[i]) && rest.length > 0 &&
            strchr("_ABCDEGILMNOSX", *rest.data))
            return name.data[name.length - 1] != '_';
    }
    return (str_take_prefix(&name, "vec") || str_take_prefix(&name, "mat")) &&
           strspn(name.data, "234") > 0 && strspn(name.data, "234xfhiu") == name.length;
}

static int compare_words(const void *a, const void *b) {
    return strcmp(a, b);
}

bool wgsl_is_reserved(Str name) {
    return bsearch(name.data, reserved, COUNT_OF(reserved), sizeof *reserved, compare_words) ||
           has_reserved_form(name) || wgsl_is_texel_format(name.data);
}

// WGSL takes all of Unicode's letters. These are the common alphabets, which every browser knows.
bool wgsl_is_letter(uint32_t point) {
    static const uint16_t ranges[][2] = {{'A', 'Z'},       {'a', 'z'},       {0xC0, 0xD6},
                                         {0xD8, 0xF6},     {0xF8, 0x24F},    {0x391, 0x3A1},
                                         {0x3A3, 0x3CE},   {0x400, 0x481},   {0x3041, 0x3096},
                                         {0x30A1, 0x30FA}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}};
    for (size_t i = 0; i < COUNT_OF(ranges) && ranges[i][0] <= point; i++)
        if (point <= ranges[i][1])
            return true;
    return false;
}

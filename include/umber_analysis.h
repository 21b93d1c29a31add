// What an editor asks about a shader: its problems, what each name means, and what may be typed.
//
//     UmberResult *result = umber_analyse(NULL, &info);
//     for (const UmberProblem *const *at = umber_list_problems(result); *at; at++)
//         underline((*at)->range, (*at)->message);
//     const UmberHover *hover = umber_hover(result, NULL, line, column);
//     umber_result_destroy(result);
//
// Errors in the source do not stop it: the answers cover all that could be understood.
//
// An answer lasts until the next question to the same result, and one thread at a time may ask.
// Each list is an array of pointers that ends with null, and no list or string is null. A `path` is
// one that a range has given, or that `read_file` was asked for; null is the main file. A result
// that was made with a cache must be destroyed before it. docs/editors.md has more.
#ifndef UMBER_ANALYSIS_H
#define UMBER_ANALYSIS_H

#include "umber.h"

#ifdef __cplusplus
extern "C" {
#endif

// For UmberCompileInfo's `flags`, beside UMBER_CHECK_CACHE.
enum UmberAnalysisFlags {
    // Columns count UTF-16 units, as JavaScript does, and not bytes.
    UMBER_UTF16_COLUMNS = 1 << 16,
    // Stop before the optimiser. It is several times faster, and finds the errors of the language,
    // of entry points and of signatures, but not those that depend on which code survives.
    UMBER_SKIP_CODE = 1 << 17
};

// Takes what umber_compile takes, and gives a status, diagnostics and dependencies, but no output.
UmberResult *umber_analyse(UmberContext *context, const UmberCompileInfo *info);

// In a file as it is written, whatever #line says.
typedef struct UmberPosition {
    uint32_t line, column; // from 1
    uint32_t offset;       // in bytes of UTF-8, after any byte order mark
} UmberPosition;

typedef struct UmberRange {
    const char *path; // empty when there is no place, or it is in no file
    UmberPosition start, end;
} UmberRange;

typedef struct UmberProblem {
    UmberSeverity severity;
    const char *message;
    const char *warning; // the NAME that -Wno-NAME would silence it by, or empty
    UmberRange range;    // inside a macro, this is the macro's use
    // The compiler's notes, then each macro and each #include that led here. They have no notes.
    const struct UmberProblem *const *notes;
} UmberProblem;

// The first 100 errors and warnings.
const UmberProblem *const *umber_list_problems(UmberResult *result);
// The lines of a file that conditionals left out, the first time that it was included.
const UmberRange *const *umber_list_inactive_lines(UmberResult *result, const char *path);

// Names

typedef enum UmberNameKind {
    UMBER_NAME_UNKNOWN = 0, // in inactive lines, an unused macro, or code that could not be checked
    UMBER_NAME_MACRO = 1,
    UMBER_NAME_NAMESPACE = 2,
    UMBER_NAME_STRUCT = 3,
    UMBER_NAME_ENUM = 4,
    UMBER_NAME_TYPE = 5, // an alias, or a built-in type
    UMBER_NAME_TEMPLATE_PARAMETER = 6,
    UMBER_NAME_ENUMERATOR = 7,
    UMBER_NAME_FUNCTION = 8,
    UMBER_NAME_METHOD = 9,
    UMBER_NAME_FIELD = 10, // a static member or a swizzle too
    UMBER_NAME_GLOBAL = 11,
    UMBER_NAME_LOCAL = 12,
    UMBER_NAME_PARAMETER = 13, // of a function or a macro
    UMBER_NAME_BUFFER = 14,    // a cbuffer or a tbuffer
    UMBER_NAME_SEMANTIC = 15,
    UMBER_NAME_KEYWORD = 16, // this and the next are only completions
    UMBER_NAME_ATTRIBUTE = 17,
    UMBER_NAME_FILE = 18, // in an #include
    UMBER_NAME_STRING = 19
} UmberNameKind;

enum UmberNameFlags {
    UMBER_NAME_DECLARES = 1,
    UMBER_NAME_IS_CONSTANT = 2,
    // It is an operand of ## or #. Or else ## made it, and its range is that of the macro's use.
    UMBER_NAME_IS_PASTED = 4,
    UMBER_NAME_IS_EXPORTED = 8, // a function that has [shader] or `export`
    UMBER_NAME_FOLLOWS_DOT = 16
};

// One meaning of one place. A name in a macro or a template may have several, which are adjacent.
typedef struct UmberName {
    const char *text;
    UmberNameKind kind;
    uint32_t flags; // UmberNameFlags
    UmberRange range;
    // The name in its definition, or else in a declaration. What is built in has an empty path.
    UmberRange declaration;
    // Where it declares something: the whole declaration. For a local or a parameter of any kind,
    // it is instead the text that can see it, and only umber_find_name gives it.
    UmberRange extent;
} UmberName;

// These three give names in the order of their files and places.
// Each in the file whose meaning is known.
const UmberName *const *umber_list_names(UmberResult *result, const char *path);
// Each place in any file that has the name, even if its meaning is unknown or it is in a string.
const UmberName *const *umber_find_name(UmberResult *result, const char *text);
// The name at a place. If its meaning is unknown, this gives that of a macro or a global so named.
const UmberName *const *umber_names_at(UmberResult *result, const char *path, uint32_t line,
                                       uint32_t column);

typedef struct UmberHover {
    UmberRange range;
    UmberNameKind kind;
    const char *code;    // its declaration, as HLSL
    const char *comment; // plain text, from above or beside the declaration
    // A member's offset and size, or a resource's binding: a line for each, or none. With
    // UMBER_SKIP_CODE, DXIL has only the registers that the source gives.
    const char *placement;
    const char *target; // that the placement is for: "DXIL", "SPIR-V" or "WGSL"
} UmberHover;

// Null if no name is there, or its meaning is unknown.
const UmberHover *umber_hover(UmberResult *result, const char *path, uint32_t line,
                              uint32_t column);

// Typing

typedef struct UmberCompletion {
    const char *text;
    UmberNameKind kind;
    const char *detail; // its type or signature, or empty
    UmberRange range;   // of the part of it that has been typed
} UmberCompletion;

// At most `limit` of the words that may stand at a place and fit what is typed there, best first.
const UmberCompletion *const *umber_complete(UmberResult *result, const char *path, uint32_t line,
                                             uint32_t column, uint32_t limit);

typedef struct UmberSignature {
    const char *code;
    const char *comment;
    const char *const *parameters; // each is a part of `code`
    uint32_t argument;             // that the place is in, from 0
    bool is_best;                  // true of one in a list
} UmberSignature;

// The overloads of the function, method or macro in whose parentheses a place is.
const UmberSignature *const *umber_list_signatures(UmberResult *result, const char *path,
                                                   uint32_t line, uint32_t column);

#ifdef __cplusplus
}
#endif

#endif

// What the parts of the WGSL writer share.
//
// The writer surveys what the entry points reach, declares the globals, and then prints each
// function in one walk. A value is the text of an expression, and a pointer is a Place.
#ifndef UMBER_WGSL_WRITER_H
#define UMBER_WGSL_WRITER_H

#include "opt/rewrite.h"
#include "wgsl/write.h"

typedef enum Feature {
    FEATURE_F16,
    FEATURE_SUBGROUPS,
    FEATURE_CLIP_DISTANCES,
    FEATURE_DUAL_SOURCE,
    FEATURE_PRIMITIVE_INDEX,
    FEATURE_READ_STORAGE_TEXTURES,
    FEATURE_PACKED_DOT,
    FEATURE_SUBGROUP_ID,
    FEATURE_IMMEDIATES,
    FEATURE_TIER_1_FORMATS,
    FEATURE_POINTERS_TO_PARTS,
    FEATURE_DERIVATIVES,
    FEATURE_FROM_BITS,
    FEATURE_COUNT
} Feature;

typedef enum Use {
    USE_ANY = 1 << 0,
    USE_IN_CALLEE = 1 << 1,
    USE_READ = 1 << 2,
    USE_WRITTEN = 1 << 3,
    USE_ATOMIC = 1 << 4,
    USE_COMPARED = 1 << 5, // a texture or sampler, with a reference value
    USE_SAMPLED = 1 << 6,  // likewise, without
    USE_COUNTER = 1 << 7,
} Use;

// How WGSL declares a type so that it has the offsets, strides and atomics that it needs.
typedef struct Layout {
    const char *name;
    uint32_t size, alignment;
    bool is_plain;  // it is the type of the value itself
    bool is_atomic; // a scalar
    bool is_padded; // each element, column or row is wrapped in a struct that gives the stride
    const struct Layout **parts; // a struct's members, or else one for every element
} Layout;

enum { ENTRY_MASK_BITS = 64 };

typedef struct Global {
    uint32_t uses;       // Use bits
    uint32_t used_by;    // one more than the index of the entry point that was last found to use it
    uint32_t listed_by;  // a stamp, with which the survey lists it once
    uint64_t entry_mask; // a bit for each entry point that uses it, modulo ENTRY_MASK_BITS
    const char *name;
    const char *samplers[2]; // without comparison, and with
    const char *counter;
    const Layout *layout; // of a buffer or of workgroup memory
    bool is_words;        // no WGSL type has its layout, so it is an array of words
} Global;

typedef struct Place {
    const IrType *type;
    const IrGlobal *global; // null in a function's own memory
    const char *text;       // a reference; among words, the variable part of the offset, or null
    const Layout *layout;   // null where it is plain
    const char *column;     // in a row-major matrix, `text` is the matrix and this is the column
    uint32_t offset, lane_stride; // among words, in bytes
} Place;

// The WGSL variable, or part of one, that holds a scalar that is not plain.
typedef struct Cell {
    const char *text;
    IrScalar scalar;
    bool is_atomic;
} Cell;

typedef struct Value {
    const char *text;
    bool is_compound; // it needs brackets to be an operator's operand
    bool is_constant; // WGSL evaluates it before the shader runs, and refuses overflow
    bool is_volatile; // it may give something else after a store or a branch
    bool is_cheap;    // repeating it is as clear as naming it
    bool is_settled;  // a `let` or a literal
} Value;

// What is known of one instruction of the function being written.
typedef struct Note {
    Value value;
    const Place *place;
    uint32_t use_count;
    IrValue last_use;
    uint32_t region, epoch; // they count the brackets before it, and the brackets and writes
    Atom name;              // of a source variable that holds it
    uint32_t position;      // of an `if`: where its first line starts
    uint32_t case_count;    // of a switch that falls through: the cases written so far
} Note;

// What the limits on a struct or an array are about.
typedef struct Measure {
    uint64_t size;    // in bytes, without all of WGSL's padding
    uint32_t depth;   // 0 until it is measured
    uint32_t longest; // of its arrays
    bool is_unsized;
} Measure;

typedef struct TypeNotes {
    const char *name;
    const char **members;
    Measure measure;
    uint32_t extent; // see wgsl_extent
    bool has_extent;
} TypeNotes;

typedef struct Writer {
    Job *job;
    Arena *arena;
    IrModule *module;
    WgslInterface *interface;
    SourceLoc loc;
    uint32_t features;     // a bit for each Feature
    bool has_other_stages; // than the vertex stage
    bool shares_textures;  // a storage texture is both read and written
    Text structs, variables, code;
    uint64_t text_length, text_limit; // of all that has been formatted

    Map names; // from the atom of a name in use to its next suffix
    TypeNotes *types;
    Value *constants;
    Global *globals;
    Map atomics;        // see wgsl_atomic_key
    Map overrides;      // from an id to its constant
    Map without_halves; // structs that hold no f16
    Map layout_numbers;
    VEC(const Layout *) layouts;
    const char **function_names, **entry_names;
    const char *seals[4]; // the functions of wgsl_seal, by lanes, once they are declared
    bool *has_barriers;   // by function
    Words callees;        // each after all that it calls
    Words *entry_globals; // by entry point: the indices of the globals that it reaches

    const IrFunction *function;
    const IrEntryPoint *entry; // null in any other function
    const char *entry_result;  // what the entry point returns, or null
    const Outline *outline;
    Note *notes;
    IrValue at;
    const IrInstruction *instruction;
    const IrValue *operands;
    uint32_t indent, nesting, temporary_count;
} Writer;

static inline const IrType *wgsl_type_of(const Writer *writer, IrValue value) {
    return ir_value_type(writer->module, writer->function, value);
}

static inline Global *wgsl_global(const Writer *writer, const IrGlobal *global) {
    return &writer->globals[ir_value_index(global->value)];
}

static inline bool wgsl_is_from_spirv(const Writer *writer) {
    return writer->module->options->shader_model == 0;
}

// In bytes, in memory.
static inline uint32_t wgsl_scalar_size(IrScalar scalar) {
    return scalar == IR_F16 ? 2 : 4;
}

static inline void wgsl_require(Writer *writer, Feature feature) {
    writer->features |= 1u << feature;
}

// Names the integers that one member holds, where `structure` is the innermost struct around them
// in the global, or null if there is none.
static inline uint64_t wgsl_atomic_key(const IrGlobal *global, const IrType *structure,
                                       uint32_t member) {
    return (uint64_t)ir_value_index(global->value) << 40 ^
           (structure ? (uint64_t)(structure->id + 1) << 16 ^ member : 0);
}

// text.c. Formats take %s and %u alone.
const char *wgsl_format(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
void wgsl_append(Writer *writer, Text *text, const char *format, ...) PRINTF_LIKE(3, 4);
// One line of the function. It indents what lies between a line's `{` and a later line's `}`.
void wgsl_line(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
// Adds an item to a list that is parted by commas.
void wgsl_list(Writer *writer, Text *list, const char *item);
// An identifier like `wanted` that is not yet in `scope`.
const char *wgsl_name_in(Writer *writer, Map *scope, const char *wanted);
const char *wgsl_name(Writer *writer, Atom wanted, const char *otherwise);
const char *wgsl_local_name(Writer *writer, Atom wanted);
_Noreturn void wgsl_refuse(Writer *writer, const char *construct);

// types.c
IrScalar wgsl_scalar(IrScalar scalar); // the one that stands for it
const char *wgsl_type(Writer *writer, const IrType *type);
const char *wgsl_lanes_type(Writer *writer, IrScalar scalar, uint32_t lanes);
const char *wgsl_matrix_type(Writer *writer, IrScalar scalar, uint32_t columns, uint32_t rows);
const char *wgsl_member(Writer *writer, const IrType *structure, uint32_t index);
const char *wgsl_array_of(Writer *writer, const char *element, const IrType *array);
// One member, element, column or lane of a reference or of a value that is not compound.
const char *wgsl_part(Writer *writer, const char *whole, const IrType *type, uint32_t index);

// constants.c
Value wgsl_constant(Writer *writer, IrValue constant);

// limits.c. A value counts as being in IR_SPACE_FUNCTION.
void wgsl_check_limits(Writer *writer, const IrType *type, IrSpace space);
// survey.c
void wgsl_survey(Writer *writer);
// uniformity.c. Checks the current function, after all that it calls.
void wgsl_check_barriers(Writer *writer);

// layout.c. Null if no WGSL type has the layout.
const Layout *wgsl_lay_out(Writer *writer, const IrGlobal *global);
// The bytes that a memory type covers, without any unsized array.
uint32_t wgsl_extent(Writer *writer, const IrType *type);

// globals.c
void wgsl_declare_globals(Writer *writer);
const IrType *wgsl_contents(const IrGlobal *global);
IrSpace wgsl_space(const Writer *writer, const IrGlobal *global);

// stage_io.c
void wgsl_open_entry_point(Writer *writer, uint32_t index);

// function.c
void wgsl_write_function(Writer *writer, const IrFunction *function);
void wgsl_write_entry_point(Writer *writer, uint32_t index);

// values.c
Value wgsl_value(Writer *writer, IrValue value);
// Each of these gives an operand's text, and notes what the result inherits from it.
const char *wgsl_argument(Writer *writer, IrValue value);
const char *wgsl_operand(Writer *writer, IrValue value); // in brackets, if it needs them
const char *wgsl_converted(Writer *writer, IrValue value, IrScalar to);
const char *wgsl_repeatable(Writer *writer, IrValue value);
// A name that holds the value now, which WGSL does not evaluate early.
const char *wgsl_runtime(Writer *writer, IrValue value);
const char *wgsl_let(Writer *writer, const char *text);
// Gives the current instruction its value, which is either named or left for its one use.
void wgsl_define(Writer *writer, const char *text, bool is_compound);
void wgsl_define_name(Writer *writer, IrValue value, const char *name);

// These write the current instruction.
void wgsl_write_operation(Writer *writer); // operations.c
void wgsl_write_memory(Writer *writer);    // places.c
void wgsl_write_atomic(Writer *writer);    // atomics.c
void wgsl_write_texture(Writer *writer);   // textures.c
void wgsl_write_wave(Writer *writer);      // waves.c

// places.c
Place wgsl_place(Writer *writer, IrValue pointer);
void wgsl_define_place(Writer *writer, IrValue pointer, Place place);
Cell wgsl_cell_at(Writer *writer, const Place *place);
const char *wgsl_reinterpret(Writer *writer, const char *text, IrScalar from, IrScalar to);
// textures.c
const char *wgsl_texture_type(Writer *writer, const IrGlobal *global);

// formats.c
bool wgsl_is_texel_format(const char *name);
// The arguments of a storage texture's type.
const char *wgsl_format_and_access(Writer *writer, const IrGlobal *global);

// precise.c
// Whether the instruction's result must be sealed.
bool wgsl_is_precise(const IrInstruction *instruction);
// The same value, of whose making a browser's compiler knows nothing. It is not compound.
const char *wgsl_seal(Writer *writer, const char *text, const IrType *type);

#endif

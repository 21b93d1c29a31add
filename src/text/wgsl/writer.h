// The state of the WGSL writer, and its steps. It finds what the entry points reach, declares the
// globals, and then prints each function.
#ifndef UMBER_TEXT_WGSL_WRITER_H
#define UMBER_TEXT_WGSL_WRITER_H

#include "text/values.h"
#include "text/wgsl/write.h"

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

typedef struct Wgsl {
    Printer printer; // first, so that wgsl_of can find the rest
    WgslInterface *interface;
    uint32_t features;     // a bit for each Feature
    bool has_other_stages; // than the vertex stage
    bool shares_textures;  // a storage texture is both read and written
    Text structs, variables;

    struct TypeNotes *types;
    Expression *constants;
    struct Global *globals;
    Map atomics;        // see wgsl_atomic_key
    Map overrides;      // from an id to its constant
    Map layout_numbers; // to an Ordinal in `layouts`
    VEC(const struct Layout *) layouts;
    const char **function_names;
    const char *seals[4];     // the functions of wgsl_seal, by lanes, once they are declared
    const char *uniform_word; // what uniformity.c passes values through, once it is declared
    bool *has_barriers;       // by function
    Words callees;            // each after all that it calls
    Words *entry_globals;     // by entry point: the indices of the globals that it reaches

    const char *entry_result; // what the current function returns, if it is an entry point
    uint32_t nesting;
} Wgsl;

static inline Wgsl *wgsl_of(const Printer *printer) {
    return (Wgsl *)printer;
}

static inline bool wgsl_is_from_spirv(const Printer *printer) {
    return printer->module->options->shader_model == 0;
}

static inline void wgsl_require(Printer *printer, Feature feature) {
    wgsl_of(printer)->features |= 1u << feature;
}

// names.c and formats.c
bool wgsl_is_letter(uint32_t point);
bool wgsl_is_reserved(Str name);
bool wgsl_is_texel_format(const char *name);

// function.c
void wgsl_write_function(Printer *printer, const IrFunction *function);
void wgsl_write_entry_point(Printer *printer, uint32_t index);
void wgsl_declare(Printer *printer, const char *name, const IrType *type, const char *value,
                  bool is_variable);
// Declares a temporary, and gives its name.
const char *wgsl_let(Printer *printer, const char *text);
// stage_io.c
void wgsl_open_entry_point(Printer *printer, uint32_t index);
// uniformity.c. Checks the current function, after all that it calls.
void wgsl_check_barriers(Printer *printer);

// These write the current instruction.
void wgsl_write_instruction(Printer *printer);  // function.c
void wgsl_write_operation(Printer *printer);    // operations.c
void wgsl_write_memory(Printer *printer);       // memory.c
void wgsl_write_atomic(Printer *printer);       // atomics.c
void wgsl_write_texture(Printer *printer);      // textures.c
void wgsl_write_wave(Printer *printer);         // waves.c
void wgsl_write_uniform_read(Printer *printer); // uniformity.c

// precise.c
// Whether the instruction's result must be sealed.
bool wgsl_is_precise(const IrInstruction *instruction);
// The same value, of whose making a browser's compiler knows nothing. It is not compound.
const char *wgsl_seal(Printer *printer, const char *text, const IrType *type);

#endif

// The state that any writer of source text has, and the building of its text.
//
// A language's writer fills in a Dialect, declares its globals, and prints each function in one
// walk (control.h), in which a value is the text of an expression (values.h). Text is only ever
// added to.
#ifndef UMBER_TEXT_PRINTER_H
#define UMBER_TEXT_PRINTER_H

#include "opt/rewrite.h"

typedef struct Printer Printer;

typedef struct Expression {
    const char *text;
    bool is_compound; // it needs brackets to be an operator's operand
    bool is_constant; // the language evaluates it before the shader runs, and may refuse overflow
    bool is_volatile; // it may give something else after a store or a branch
    bool is_cheap;    // repeating it is as clear as naming it
    bool is_settled;  // it is a literal, or a name that keeps its value
} Expression;

// What the shared code must ask of a language.
typedef struct Dialect {
    bool (*is_letter)(uint32_t code_point); // that an identifier may have
    bool (*is_reserved)(Str name);
    const char *(*type)(Printer *printer, const IrType *type);
    const char *(*lanes_type)(Printer *printer, IrScalar scalar, uint32_t lanes);
    Expression (*constant)(Printer *printer, IrValue constant);
    // Prints a local declaration. A variable may have no `value`; a value that nothing uses has no
    // `name`.
    void (*declare)(Printer *printer, const char *name, const IrType *type, const char *value,
                    bool is_variable);
    void (*instruction)(Printer *printer); // prints the current one
} Dialect;

// What is known of one instruction of the function being printed.
typedef struct Note {
    Expression value;
    const struct Reference *reference; // of a pointer or a handle; the language defines the struct
    uint32_t use_count;
    IrValue last_use;
    uint32_t region;      // counts the brackets before it
    uint32_t epoch;       // counts the brackets and the writes before it
    Atom name;            // of a source variable that holds it
    bool must_be_uniform; // a barrier depends on it, and the language would not see that it may
} Note;

struct Printer {
    Job *job;
    Arena *arena;
    IrModule *module;
    const Dialect *dialect;
    SourceLoc loc;
    Text code, spare;
    uint64_t text_length, text_limit; // of all that has been formatted
    uint32_t indent;
    const char *opening;   // see print_opening
    Map names;             // from the atom of each name in use to the next suffix to try for it
    const char ***members; // by the id of a struct: the names of its members, once they are chosen

    const IrFunction *function;
    const Outline *outline;
    Note *notes;
    uint32_t temporary_count;
    IrValue at; // the current instruction
    const IrInstruction *instruction;
    const IrValue *operands;
};

// The module must have had its last pass. The printer's memory is the job's scratch arena.
Printer print_start(IrModule *module, const Dialect *dialect);

static inline const IrType *print_type_of(const Printer *printer, IrValue value) {
    return ir_value_type(printer->module, printer->function, value);
}

// Adds an item to a list that is parted by commas.
void print_list(Printer *printer, Text *list, const char *item);

// These formats take %s and %u alone.
const char *print_format(Printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);
void print_append(Printer *printer, Text *text, const char *format, ...) PRINTF_LIKE(3, 4);
// One line of the function. It indents what lies between a line's `{` and a later line's `}`.
void print_line(Printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);

// A line that opens a region, and is held back until the region has a line of its own.
void print_opening(Printer *printer, const char *line);
// Drops the line that is held back. Returns false if there is none, as the region is not empty.
bool print_drop_opening(Printer *printer);

// Reports, at the current location, that the target cannot express something.
_Noreturn void print_refuse(Printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);

#endif

// What umber.wasm has besides the library: a way to JavaScript's `readFile`, and a check that the
// structs are as the TypeScript lays them out.
#include "umber.h"

#ifdef __wasm__

__attribute__((import_module("umber"), import_name("readFile"))) UmberReadFile web_read_file;

// JavaScript cannot take a function's address.
UmberReadFile *web_file_reader(void) {
    return web_read_file;
}

// It takes each struct as a row of 32-bit words, in the order of the fields.
#define AT_WORD(type, field, word) _Static_assert(offsetof(type, field) == 4 * (word), #field)
AT_WORD(UmberCompileInfo, source_name, 9);
AT_WORD(UmberToolInfo, input_size, 4);
AT_WORD(UmberDiagnostic, text_offset, 6);
AT_WORD(UmberOutput, size, 3);
AT_WORD(UmberProblem, notes, 10);
AT_WORD(UmberName, extent, 17);
AT_WORD(UmberHover, target, 11);
AT_WORD(UmberCompletion, range, 3);
AT_WORD(UmberSignature, is_best, 4);

#endif

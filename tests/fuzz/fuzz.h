// What the fuzz targets share.
#ifndef UMBER_FUZZ_H
#define UMBER_FUZZ_H

#include "umber.h"

// NOLINTBEGIN: these names are libFuzzer's.
int LLVMFuzzerTestOneInput(const char *data, size_t size);
size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(char *data, size_t size, size_t max_size);
// NOLINTEND

// Prints why, and the result's messages, and aborts.
_Noreturn void fuzz_fail(const char *why, const UmberResult *result);
// Checks what holds of every result, and destroys it.
void fuzz_finish(UmberResult *result);

UmberReadFile fuzz_read_no_file;
// Compiles from memory; there are no other files. An object must pass the validator and be
// readable.
void fuzz_compile(const char *const *arguments, size_t count, const char *source, size_t size);
// The first line of `data` holds flags, to which the target's is added if it has one. HLSL follows.
void fuzz_hlsl(const char *target_flag, const char *data, size_t size);

// Changes whole tokens and lines of HLSL, so that far more of the results get past the parser.
size_t fuzz_mutate_hlsl(char *data, size_t size, size_t max_size, unsigned seed);

#endif

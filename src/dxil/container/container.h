// The container that holds a DXIL module, and the parts that describe the module to Direct3D.
#ifndef UMBER_DXIL_CONTAINER_CONTAINER_H
#define UMBER_DXIL_CONTAINER_CONTAINER_H

#include "dxil/container/program.h"

enum { DXIL_DIGEST_SIZE = 16 };

typedef struct DxilPart {
    char tag[5];
    Str data;
} DxilPart;

typedef VEC(DxilPart) DxilParts;

// All numbers in a container are little-endian, and few are aligned.
static inline uint32_t dxil_word_at(const char *at) {
    const uint8_t *bytes = (const uint8_t *)at;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

// 0 for a word that is not wholly in the data.
static inline uint32_t dxil_word_in(Str data, uint64_t offset) {
    return offset + 4 <= data.length ? dxil_word_at(data.data + offset) : 0;
}

void dxil_put_words(Text *out, const uint32_t *words, uint32_t count);
void dxil_set_word(Text *out, size_t offset, uint32_t word);
void dxil_pad_to_word(Text *out);

bool dxil_is_container(Str bytes);
// The start of `bytes`, as far as a container's header there says; empty if there is none.
Str dxil_container_in(Str bytes);
void dxil_add_part(Arena *arena, DxilParts *parts, const char *tag, Str data);
// Null if there is none.
const DxilPart *dxil_find_part(const DxilParts *parts, const char *tag);
// Appends its tag, its size and its data.
void dxil_put_part(Text *out, const DxilPart *part);
Str dxil_join_parts(Arena *arena, const DxilParts *parts, bool is_signed);
// Checks the header and every offset. A mistake is a job_fatal.
DxilParts dxil_split_parts(Job *job, Str container);

void dxil_md5(Str data, uint8_t digest[DXIL_DIGEST_SIZE]);
// What a signed container holds after its magic number.
void dxil_container_digest(Str container, uint8_t digest[DXIL_DIGEST_SIZE]);

void dxil_sign(char *container, size_t size);
bool dxil_is_signed(Str container);

// A DXIL, STAT or ILDB part: a header, and the program's module as it now stands.
Str dxil_program_part(const DxilProgram *program);
bool dxil_is_program_part(Str bytes);
// The bitcode in such a part.
Str dxil_part_bitcode(Job *job, Str part);

// Adds the parts that follow from the program: SFI0, and then RDAT for a library, or else the
// signatures and PSV0. dxil_find_usage must have run.
void dxil_describe(const DxilProgram *program, DxilParts *parts);
Str dxil_signature_part(const DxilProgram *program, DxilSignatureKind kind);
Str dxil_pipeline_part(const DxilProgram *program);
Str dxil_runtime_part(const DxilProgram *program);
// Fills in the program's subobjects, which are recorded nowhere else.
void dxil_read_subobjects(DxilProgram *program, Str runtime_part);
// Direct3D's number for the type of an element.
uint32_t dxil_signature_component(const DxilProgram *program, const DxilElement *element);
// Direct3D's number for what one row of an element is.
uint32_t dxil_system_value(const DxilEntry *entry, const DxilElement *element, uint32_t row);

typedef enum DxilRootVersion { DXIL_ROOT_1_0 = 1, DXIL_ROOT_1_1 } DxilRootVersion;
// One that is compiled by itself says by its flags whether it is local.
typedef enum DxilRootScope { DXIL_ROOT_GLOBAL, DXIL_ROOT_LOCAL, DXIL_ROOT_ALONE } DxilRootScope;

// Parses, checks and serialises a root signature. After an error, at `loc`, the result is empty.
Str dxil_compile_root_signature(Job *job, Str text, SourceLoc loc, DxilRootVersion version,
                                DxilRootScope scope);
// Checks a serialised one. With a program, it must also give the entry point all that it uses.
bool dxil_check_root_signature(Job *job, Str data, SourceLoc loc, const DxilProgram *program);

#endif

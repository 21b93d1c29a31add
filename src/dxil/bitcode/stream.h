// Reads the bitstream that bitcode is written in: nested blocks of records.
#ifndef UMBER_DXIL_BITCODE_STREAM_H
#define UMBER_DXIL_BITCODE_STREAM_H

#include "dxil/bitcode/codes.h"
#include "dxil/bitcode/module.h"

typedef struct BcAbbreviation {
    const struct BcFieldForm *fields;
    uint32_t count;
} BcAbbreviation;

typedef VEC(BcAbbreviation) BcAbbreviations;

typedef struct BcStream {
    Job *job;
    Str bytes;
    uint64_t position;                   // in bits
    BcAbbreviations shared[BLOCK_COUNT]; // from the block of block information
    uint32_t code;                       // of the record just read, or the number of the block
    VEC(uint64_t) fields;
    uint32_t next_field;
    uint64_t budget; // see bc_spend
} BcStream;

typedef struct BcBlock {
    uint32_t number, width;
    uint64_t end;
    BcAbbreviations own;
} BcBlock;

typedef enum BcEntry { BC_ENTRY_END, BC_ENTRY_BLOCK, BC_ENTRY_RECORD } BcEntry;

_Noreturn void bc_malformed(const BcStream *stream, const char *problem);
// Counts items that are made but may take no bits of the input, such as an abbreviation's literals.
// Their number is limited to a multiple of its size.
void bc_spend(BcStream *stream, uint64_t count);
// Returns the outermost level, which is no block.
BcBlock bc_open_stream(BcStream *stream, Job *job, Str bytes);
// After BC_ENTRY_BLOCK, the caller either enters the block or skips it. Abbreviations and the block
// of block information are dealt with here.
BcEntry bc_next_entry(BcStream *stream, BcBlock *block);
BcBlock bc_enter_block(BcStream *stream);
void bc_skip_block(BcStream *stream);
// The next record of a block that holds no other that matters; false at its end.
bool bc_next_record(BcStream *stream, BcBlock *block);

// The record's fields, in order.
uint64_t bc_field(BcStream *stream);
// One that must be less than `limit`.
uint32_t bc_field_below(BcStream *stream, uint64_t limit);
// The rest, as text.
Atom bc_text_fields(BcStream *stream);

static inline uint32_t bc_fields_left(const BcStream *stream) {
    return stream->fields.count - stream->next_field;
}

#endif

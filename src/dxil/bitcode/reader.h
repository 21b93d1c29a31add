// What the parts of the bitcode reader share.
#ifndef UMBER_DXIL_BITCODE_READER_H
#define UMBER_DXIL_BITCODE_READER_H

#include "dxil/bitcode/stream.h"

typedef struct BcReader {
    BcStream stream;
    BcModule *module;
    VEC(const BcType *) types;
    Words numbered; // the values, by their numbers in the file
    Map kinds;      // from the number of an attachment's kind to its Atom
} BcReader;

const BcType *bc_type_field(BcReader *reader);
BcValue bc_numbered_value(BcReader *reader, uint64_t number);
// Each of these reads the block that the stream has just met.
void bc_read_types(BcReader *reader);
void bc_read_constants(BcReader *reader);
void bc_read_function(BcReader *reader, BcSymbol *function);

#endif

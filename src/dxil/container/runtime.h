// The layout of the RDAT part, for its writer and its reader.
#ifndef UMBER_DXIL_CONTAINER_RUNTIME_H
#define UMBER_DXIL_CONTAINER_RUNTIME_H

#include "dxil/container/container.h"

enum {
    PART_STRINGS = 1,
    PART_LISTS,
    PART_RESOURCES,
    PART_FUNCTIONS,
    PART_BYTES,
    PART_SUBOBJECTS,
    PART_COUNT
};
enum { RUNTIME_VERSION = 0x10, TABLE_HEADER_SIZE = 8, SUBOBJECT_WORDS = 6 };

// The words of a subobject. What follows its name depends on its kind.
enum { SUBOBJECT_KIND, SUBOBJECT_NAME, SUBOBJECT_FIRST, SUBOBJECT_SECOND };

// The words of a function, as far as they are read.
enum {
    FUNCTION_NAME,
    FUNCTION_RESOURCES = 2,
    FUNCTION_STAGE = 4,
    FUNCTION_FEATURES = 7, // two words
    FUNCTION_WORDS = 11
};

#endif

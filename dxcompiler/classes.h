// Makes an object of each class that DxcCreateInstance knows. Each returns null when there is no
// memory.
#ifndef UMBER_DXCOMPILER_CLASSES_H
#define UMBER_DXCOMPILER_CLASSES_H

#include "heap.h"

void *utils_create(Heap *heap);

#endif

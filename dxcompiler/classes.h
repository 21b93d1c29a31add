// Makes an object of each class that DxcCreateInstance knows. Each returns null when there is no
// memory.
#ifndef UMBER_DXCOMPILER_CLASSES_H
#define UMBER_DXCOMPILER_CLASSES_H

#include "heap.h"

void *compiler_create(Heap *heap);
void *compiler_arguments_create(Heap *heap);
void *container_builder_create(Heap *heap);
void *container_reflection_create(Heap *heap);
void *pdb_utils_create(Heap *heap);
void *utils_create(Heap *heap);
void *validator_create(Heap *heap);

#endif

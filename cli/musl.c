// The string functions that a compile leans on, for the command that is linked with musl. Its own
// are written to be small, and are slow on the few dozen bytes that are usual.
#include "cli.h"

#ifdef UMBER_WITH_MUSL

#include "sse2_strings.h"

void *memcpy(void *, const void *, size_t) __attribute__((alias("move_bytes")));
void *memmove(void *, const void *, size_t) __attribute__((alias("move_bytes")));
int memcmp(const void *, const void *, size_t) __attribute__((alias("compare_bytes")));
void *memchr(const void *, int, size_t) __attribute__((alias("find_byte")));
size_t strlen(const char *) __attribute__((alias("measure_string")));

#endif

// Interned strings: equal text gives the same small number, so names compare and index cheaply.
#ifndef UMBER_BASE_ATOM_H
#define UMBER_BASE_ATOM_H

#include "base/map.h"
#include "base/text.h"
#include "base/vec.h"

// Dense, starting from 1. Atom 0 is the empty string and stands for "no name".
typedef uint32_t Atom;

typedef struct Atoms {
    Arena *arena;
    VEC(Str) strings; // by atom; each is followed by a null
    Index index;
} Atoms;

void atoms_init(Atoms *atoms, Arena *arena);
Atom atom_intern(Atoms *atoms, Str text);
// The atom of `text` if it has one, else 0.
Atom atom_find(const Atoms *atoms, Str text);

static inline Str atom_str(const Atoms *atoms, Atom atom) {
    return atoms->strings.items[atom];
}

static inline const char *atom_text(const Atoms *atoms, Atom atom) {
    return atoms->strings.items[atom].data;
}

#endif

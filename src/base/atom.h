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
// Makes room for `count` atoms in all.
void atoms_reserve(Atoms *atoms, uint32_t count);
Atom atom_intern(Atoms *atoms, Str text);
// The atom of `text` if it has one, else 0.
Atom atom_find(const Atoms *atoms, Str text);

// Most names are short. Those are kept padded with nulls, to be hashed and compared as two words.
typedef union ShortText {
    char letters[16];
    uint64_t words[2];
} ShortText;

static inline bool atom_is_short(Str text) {
    return text.length < sizeof(ShortText);
}

static inline uint32_t atom_short_hash(ShortText text) {
    uint64_t mixed = text.words[0] * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)((mixed ^ mixed >> 32 ^ text.words[1]) * UINT64_C(0xD6E8FEB86659FD93) >> 32);
}

static inline Atom atom_find_short(const Atoms *atoms, ShortText text, size_t length) {
    IndexProbe probe = index_probe(&atoms->index, atom_short_hash(text));
    for (Atom atom; (atom = index_next(&atoms->index, &probe)) != 0;) {
        Str known = atoms->strings.items[atom];
        if (known.length == length && memcmp(known.data, &text, sizeof text) == 0)
            return atom;
    }
    return 0;
}

Atom atom_add_short(Atoms *atoms, ShortText text, size_t length);

// A faster atom_intern, for a text that is not empty, and at whose start a whole ShortText can be
// read. That holds for the text of any atom but 0.
static inline Atom atom_intern_in_buffer(Atoms *atoms, Str text) {
    static const uint64_t masks[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    if (!atom_is_short(text))
        return atom_intern(atoms, text);
    ShortText padded, mask;
    memcpy(&padded, text.data, sizeof padded);
    memcpy(&mask, (const char *)masks + sizeof mask - text.length, sizeof mask);
    padded.words[0] &= mask.words[0];
    padded.words[1] &= mask.words[1];
    Atom atom = atom_find_short(atoms, padded, text.length);
    return atom != 0 ? atom : atom_add_short(atoms, padded, text.length);
}

static inline Str atom_str(const Atoms *atoms, Atom atom) {
    return atoms->strings.items[atom];
}

static inline const char *atom_text(const Atoms *atoms, Atom atom) {
    return atoms->strings.items[atom].data;
}

#endif

// The table of interned strings.
#include "base/atom.h"

// Enough for a small shader, so that its table never moves.
enum { EXPECTED_ATOMS = 700 };

void atoms_init(Atoms *atoms, Arena *arena) {
    *atoms = (Atoms){.arena = arena};
    vec_reserve(arena, &atoms->strings, EXPECTED_ATOMS);
    index_reserve(arena, &atoms->index, EXPECTED_ATOMS);
    vec_push(arena, &atoms->strings, STR(""));
}

static inline Atom find_hashed(const Atoms *atoms, Str text, uint32_t hash) {
    IndexProbe probe = index_probe(&atoms->index, hash);
    for (Atom atom; (atom = index_next(&atoms->index, &probe)) != 0;)
        if (str_equal(atoms->strings.items[atom], text))
            return atom;
    return 0;
}

Atom atom_find(const Atoms *atoms, Str text) {
    return find_hashed(atoms, text, hash_bytes(text.data, text.length));
}

Atom atom_intern(Atoms *atoms, Str text) {
    uint32_t hash = hash_bytes(text.data, text.length);
    Atom atom = find_hashed(atoms, text, hash);
    if (atom != 0 || text.length == 0)
        return atom;
    atom = atoms->strings.count;
    Str copy = {str_copy(atoms->arena, text), text.length};
    vec_push(atoms->arena, &atoms->strings, copy);
    index_add(atoms->arena, &atoms->index, hash, atom);
    return atom;
}

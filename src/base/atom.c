// The table of interned strings.
#include "base/atom.h"

// Enough for a small shader, so that its table never moves.
enum { EXPECTED_ATOMS = 500 };

void atoms_init(Atoms *atoms, Arena *arena) {
    *atoms = (Atoms){.arena = arena};
    atoms_reserve(atoms, EXPECTED_ATOMS);
    vec_push(arena, &atoms->strings, STR(""));
}

void atoms_reserve(Atoms *atoms, uint32_t count) {
    vec_reserve(atoms->arena, &atoms->strings, count - min_u32(count, atoms->strings.count));
    index_reserve(atoms->arena, &atoms->index, count);
}

static ShortText pad(Str text) {
    ShortText padded = {{0}};
    memcpy(&padded, text.data, text.length);
    return padded;
}

// In pieces of a fixed size, which need no call. The last may overlap the one before.
static bool is_same_long_text(Str a, Str b) {
    enum { PIECE = sizeof(ShortText) };
    bool is_same = a.length == b.length;
    for (size_t at = 0; is_same && at + PIECE < a.length; at += PIECE)
        is_same = memcmp(a.data + at, b.data + at, PIECE) == 0;
    return is_same && memcmp(a.data + a.length - PIECE, b.data + b.length - PIECE, PIECE) == 0;
}

static Atom find_long(const Atoms *atoms, Str text, uint32_t hash) {
    IndexProbe probe = index_probe(&atoms->index, hash);
    for (Atom atom; (atom = index_next(&atoms->index, &probe)) != 0;)
        if (is_same_long_text(atoms->strings.items[atom], text))
            return atom;
    return 0;
}

// Copies in the same pieces.
static Str keep_long_text(Arena *arena, Str text) {
    enum { PIECE = sizeof(ShortText) };
    char *kept = arena_alloc_raw(arena, text.length + 1);
    for (size_t at = 0; at + PIECE < text.length; at += PIECE)
        memcpy(kept + at, text.data + at, PIECE);
    memcpy(kept + text.length - PIECE, text.data + text.length - PIECE, PIECE);
    kept[text.length] = '\0';
    return (Str){kept, text.length};
}

static Atom add(Atoms *atoms, Str kept, uint32_t hash) {
    Atom atom = atoms->strings.count;
    vec_push(atoms->arena, &atoms->strings, kept);
    index_add(atoms->arena, &atoms->index, hash, atom);
    return atom;
}

Atom atom_add_short(Atoms *atoms, ShortText text, size_t length) {
    ShortText *kept = arena_alloc_raw(atoms->arena, sizeof *kept);
    *kept = text;
    return add(atoms, (Str){(const char *)kept, length}, atom_short_hash(text));
}

Atom atom_find(const Atoms *atoms, Str text) {
    if (text.length == 0)
        return 0;
    return atom_is_short(text) ? atom_find_short(atoms, pad(text), text.length)
                               : find_long(atoms, text, hash_bytes(text.data, text.length));
}

Atom atom_intern(Atoms *atoms, Str text) {
    if (text.length == 0)
        return 0;
    if (atom_is_short(text)) {
        ShortText padded = pad(text);
        Atom atom = atom_find_short(atoms, padded, text.length);
        return atom != 0 ? atom : atom_add_short(atoms, padded, text.length);
    }
    uint32_t hash = hash_bytes(text.data, text.length);
    Atom atom = find_long(atoms, text, hash);
    return atom != 0 ? atom : add(atoms, keep_long_text(atoms->arena, text), hash);
}

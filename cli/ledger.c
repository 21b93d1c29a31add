// The ledger's table, in which an entry is known by a digest of what it is. Digests are taken
// before the lock, so that threads hold it only for a look-up.
#include "ledger.h"

#include <stdlib.h>
#include <string.h>

void cli_clear_ledger(Ledger *ledger) {
    for (size_t i = 0; i < ledger->count; i++)
        free(ledger->entries[i]);
    free(ledger->entries);
    free(ledger->slots);
    *ledger = (Ledger){0};
}

// The slot that has the entry, or would.
static Entry **slot_of(const Ledger *ledger, EntryKind kind, Digest key) {
    for (size_t i = (size_t)key;; i++) {
        Entry **slot = &ledger->slots[i & (ledger->slot_count - 1)];
        if (!*slot || ((*slot)->key == key && (*slot)->kind == kind))
            return slot;
    }
}

static Entry *find(const Ledger *ledger, EntryKind kind, Digest key) {
    return ledger->count > 0 ? *slot_of(ledger, kind, key) : NULL;
}

static void grow_table(Ledger *ledger) {
    enum { FIRST_SLOT_COUNT = 1024 };
    size_t count = ledger->slot_count > 0 ? 4 * ledger->slot_count : FIRST_SLOT_COUNT;
    free(ledger->slots);
    ledger->slots = memset(cli_resize(NULL, count, sizeof(Entry *)), 0, count * sizeof(Entry *));
    ledger->slot_count = count;
    for (size_t i = 0; i < ledger->count; i++)
        *slot_of(ledger, ledger->entries[i]->kind, ledger->entries[i]->key) = ledger->entries[i];
}

// It is followed by `room` bytes, for its text or its items.
static Entry *add(Ledger *ledger, EntryKind kind, Digest key, size_t size, size_t room) {
    if (2 * ledger->count >= ledger->slot_count)
        grow_table(ledger);
    Entry *entry = cli_resize(NULL, sizeof *entry + room, 1);
    *entry = (Entry){.kind = kind, .key = key, .size = size};
    ledger->entries = cli_make_room(ledger->entries, ledger->count, sizeof(Entry *));
    ledger->record_count += kind == ENTRY_RECORD;
    return ledger->entries[ledger->count++] = *slot_of(ledger, kind, key) = entry;
}

static Entry *enter_text(Ledger *ledger, EntryKind kind, Digest key, const char *text,
                         size_t size) {
    Entry *entry = find(ledger, kind, key);
    if (!entry) {
        entry = add(ledger, kind, key, size, size + 1);
        entry->text = memcpy(entry + 1, text, size);
        entry->text[size] = '\0';
    }
    return entry;
}

static Entry *enter_items(Ledger *ledger, EntryKind kind, Digest key, Entry *const *items,
                          size_t count) {
    cli_lock();
    Entry *entry = find(ledger, kind, key);
    bool is_new = !entry;
    if (is_new) {
        entry = add(ledger, kind, key, count, count * sizeof(Entry *));
        entry->items = (Entry **)(entry + 1);
    }
    for (size_t i = 0; (is_new || kind == ENTRY_RECORD) && i < count; i++)
        entry->items[i] = items[i];
    cli_unlock();
    return entry;
}

Entry *cli_enter_text(Ledger *ledger, EntryKind kind, const char *text, size_t size) {
    Digest key = cli_digest(kind, text, size);
    cli_lock();
    Entry *entry = enter_text(ledger, kind, key, text, size);
    cli_unlock();
    return entry;
}

static Digest extend_key(Digest list, Digest item) {
    return cli_digest(list, &item, sizeof item);
}

Entry *cli_enter_list(Ledger *ledger, Entry *const *items, size_t count) {
    Digest key = 0;
    for (size_t i = 0; i < count; i++)
        key = extend_key(key, items[i]->key);
    return enter_items(ledger, ENTRY_LIST, key, items, count);
}

Entry *cli_enter_record(Ledger *ledger, Digest key, Entry *const items[RECORD_SIZE]) {
    return enter_items(ledger, ENTRY_RECORD, key, items, RECORD_SIZE);
}

// Permutations mostly seek the same paths, so the whole list is looked up before any of them.
Entry *cli_enter_inputs(Ledger *ledger, const UmberResult *result) {
    Digest key = 0;
    size_t count = 0;
    for (const char *path; (path = umber_result_sought_path(result, count)) != NULL; count++)
        key = extend_key(key, cli_digest(ENTRY_INPUT, path, strlen(path)));
    cli_lock();
    Entry *list = find(ledger, ENTRY_LIST, key);
    cli_unlock();
    if (list)
        return list;
    Entry **items = cli_resize(NULL, count, sizeof(Entry *));
    for (size_t i = 0; i < count; i++) {
        const char *path = umber_result_sought_path(result, i);
        items[i] = cli_enter_text(ledger, ENTRY_INPUT, path, strlen(path));
    }
    list = enter_items(ledger, ENTRY_LIST, key, items, count);
    free(items);
    return list;
}

Entry *cli_enter_output(Ledger *ledger, const char *path, Digest digest) {
    Entry *file = cli_enter_text(ledger, ENTRY_OUTPUT, path, strlen(path));
    cli_lock();
    file->used = digest;
    cli_unlock();
    return file;
}

void cli_note_input(void *user, const char *path, const void *data, size_t size) {
    Digest digest = data ? cli_digest_contents(data, size) : DIGEST_ABSENT;
    Entry *file = cli_enter_text(user, ENTRY_INPUT, path, strlen(path));
    cli_lock();
    file->used = file->used == DIGEST_UNSEEN || file->used == digest ? digest : DIGEST_MIXED;
    cli_unlock();
}

Entry *cli_find_record(const Ledger *ledger, Digest key) {
    cli_lock();
    Entry *record = find(ledger, ENTRY_RECORD, key);
    cli_unlock();
    return record;
}

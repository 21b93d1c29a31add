// The file in which a batch keeps its records from one run to the next.
//
// It has the signature, the entries, and a digest of those that starts from the compiler's version.
// An entry is its kind, then what put_entry shows; it names its items by their places among the
// entries before it. A number takes a byte for each seven bits, and a digest takes eight.
#include "batch.h"

#include <stdlib.h>
#include <string.h>

// Whatever starts otherwise is somebody else's, and is never replaced.
static const char signature[] = "umber batch state, which may be deleted\n";

enum { SIGNATURE_SIZE = sizeof signature - 1, FORMAT = 1 };
enum { MORE_BITS = 0x80, BITS_IN_A_BYTE = 7 };

static Digest seal_of(const unsigned char *bytes, size_t size) {
    const UmberCompilerVersion *compiler = umber_compiler_version();
    Digest seal = cli_digest(FORMAT, compiler->text, strlen(compiler->text));
    return cli_digest(cli_digest(seal, compiler->commit, strlen(compiler->commit)), bytes, size);
}

// Whether there is no file, or one that starts as a state does, however soon it ends.
static bool is_ours(const char *path) {
    FileKind kind = cli_file_status(path).kind;
    int descriptor = kind == FILE_REGULAR ? cli_open_to_read(path) : -1;
    if (descriptor < 0)
        return kind == FILE_ABSENT;
    char start[SIGNATURE_SIZE];
    int size = cli_read_all(descriptor, start, SIGNATURE_SIZE);
    cli_close(descriptor);
    return size >= 0 && memcmp(start, signature, (size_t)size) == 0;
}

void cli_read_state(State *state) {
    enum { MAX_SIZE = 1 << 30 };
    FileStatus status = cli_file_status(state->path);
    bool is_likely = status.kind == FILE_REGULAR && status.size < MAX_SIZE && is_ours(state->path);
    int descriptor = is_likely ? cli_open_to_read(state->path) : -1;
    if (descriptor < 0)
        return;
    state->bytes = cli_resize(NULL, (size_t)status.size, 1);
    int size = cli_read_all(descriptor, state->bytes, (int)status.size);
    state->size = size > 0 ? (size_t)size : 0;
    cli_close(descriptor);
}

// Decoding

typedef struct Reader {
    Ledger *ledger;
    const unsigned char *at, *end;
    bool is_damaged;
} Reader;

// Anything from `limit` up is damage, and gives 0.
static size_t take_number(Reader *reader, size_t limit) {
    uint64_t number = 0;
    for (int shift = 0; reader->at < reader->end && shift < 64; shift += BITS_IN_A_BYTE) {
        number |= (uint64_t)(*reader->at & ~MORE_BITS) << shift;
        if (*reader->at++ & MORE_BITS)
            continue;
        if (number < limit)
            return (size_t)number;
        break;
    }
    reader->is_damaged = true;
    return 0;
}

// A count of things that each take at least a byte.
static size_t take_size(Reader *reader) {
    size_t size = take_number(reader, SIZE_MAX);
    reader->is_damaged |= size > (size_t)(reader->end - reader->at);
    return reader->is_damaged ? 0 : size;
}

static Digest take_digest(Reader *reader) {
    Digest digest = 0;
    reader->is_damaged |= (size_t)(reader->end - reader->at) < sizeof digest;
    if (!reader->is_damaged) {
        memcpy(&digest, reader->at, sizeof digest);
        reader->at += sizeof digest;
    }
    return digest;
}

static Entry *take_text(Reader *reader, EntryKind kind) {
    size_t size = take_size(reader);
    reader->at += size;
    return cli_enter_text(reader->ledger, kind, (const char *)reader->at - size, size);
}

static void take_file(Reader *reader, EntryKind kind) {
    Entry *file = take_text(reader, kind);
    file->used = take_number(reader, FIRST_REAL_DIGEST + 1);
    if (file->used != FIRST_REAL_DIGEST)
        return;
    file->found = file->used = take_digest(reader);
    file->stamp = take_digest(reader);
    file->identity = kind == ENTRY_INPUT ? take_digest(reader) : 0;
}

static void take_items(Reader *reader, Entry **items, size_t count) {
    for (size_t i = 0; i < count && !reader->is_damaged; i++) {
        size_t index = take_number(reader, reader->ledger->count);
        items[i] = reader->is_damaged ? NULL : reader->ledger->entries[index];
    }
}

static void take_list(Reader *reader) {
    size_t count = take_size(reader);
    Entry **items = cli_resize(NULL, count, sizeof(Entry *));
    take_items(reader, items, count);
    if (!reader->is_damaged)
        cli_enter_list(reader->ledger, items, count);
    free(items);
}

static bool is_list_of(const Entry *list, EntryKind kind) {
    for (size_t i = 0; list->kind == ENTRY_LIST && i < list->size; i++)
        if (list->items[i]->kind != kind)
            return false;
    return list->kind == ENTRY_LIST;
}

static void take_record(Reader *reader) {
    Digest key = take_digest(reader);
    Entry *lists[RECORD_SIZE];
    take_items(reader, lists, RECORD_SIZE);
    reader->is_damaged = reader->is_damaged || !is_list_of(lists[RECORD_INPUTS], ENTRY_INPUT) ||
                         !is_list_of(lists[RECORD_WARNINGS], ENTRY_TEXT);
    if (!reader->is_damaged)
        cli_enter_record(reader->ledger, key, lists);
}

static void take_entry(Reader *reader) {
    size_t kind = take_number(reader, SIZE_MAX);
    if (kind == ENTRY_INPUT || kind == ENTRY_OUTPUT)
        take_file(reader, (EntryKind)kind);
    else if (kind == ENTRY_TEXT)
        take_text(reader, ENTRY_TEXT);
    else if (kind == ENTRY_LIST)
        take_list(reader);
    else if (kind == ENTRY_RECORD)
        take_record(reader);
    else
        reader->is_damaged = true;
}

void cli_decode_state(const State *state, Ledger *ledger) {
    Digest seal;
    if (state->size < SIGNATURE_SIZE + sizeof seal)
        return;
    size_t size = state->size - sizeof seal;
    memcpy(&seal, state->bytes + size, sizeof seal);
    Reader reader = {ledger, state->bytes + SIGNATURE_SIZE, state->bytes + size,
                     .is_damaged = seal != seal_of(state->bytes, size)};
    while (reader.at < reader.end && !reader.is_damaged)
        take_entry(&reader);
    if (reader.is_damaged)
        cli_clear_ledger(ledger);
}

// Encoding

typedef struct Writer {
    unsigned char *bytes;
    size_t size, capacity, entry_count;
} Writer;

static void put_bytes(Writer *writer, const void *bytes, size_t size) {
    if (writer->size + size > writer->capacity) {
        writer->capacity = 2 * (writer->size + size);
        writer->bytes = cli_resize(writer->bytes, writer->capacity, 1);
    }
    memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
}

static void put_number(Writer *writer, uint64_t number) {
    for (; number >= MORE_BITS; number >>= BITS_IN_A_BYTE)
        put_bytes(writer, &(unsigned char){(unsigned char)(number | MORE_BITS)}, 1);
    put_bytes(writer, &(unsigned char){(unsigned char)number}, 1);
}

static void put_digest(Writer *writer, Digest digest) {
    put_bytes(writer, &digest, sizeof digest);
}

static void put_file(Writer *writer, const Entry *file) {
    put_number(writer, file->used < FIRST_REAL_DIGEST ? file->used : FIRST_REAL_DIGEST);
    if (file->used < FIRST_REAL_DIGEST)
        return;
    put_digest(writer, file->used);
    put_digest(writer, file->found == file->used ? file->stamp : 0);
    if (file->kind == ENTRY_INPUT)
        put_digest(writer, file->identity);
}

// Puts its items first, and nothing twice. What no record leads to is thus left behind.
static void put_entry(Writer *writer, Entry *entry) {
    if (entry->number != 0)
        return;
    for (size_t i = 0; entry->items && i < entry->size; i++)
        put_entry(writer, entry->items[i]);
    entry->number = ++writer->entry_count;
    put_number(writer, entry->kind);
    if (entry->kind == ENTRY_RECORD)
        put_digest(writer, entry->key);
    else
        put_number(writer, entry->size);
    if (entry->text)
        put_bytes(writer, entry->text, entry->size);
    for (size_t i = 0; entry->items && i < entry->size; i++)
        put_number(writer, entry->items[i]->number - 1);
    if (entry->kind == ENTRY_INPUT || entry->kind == ENTRY_OUTPUT)
        put_file(writer, entry);
}

// Returns what went wrong, or null.
static const char *write_state(const State *state) {
    if (!is_ours(state->path))
        return "that is some other file, and stays as it is";
    Folders made = {0};
    cli_make_folders(state->path, &made);
    cli_forget_folders(&made);
    Outputs outputs = {.items = {{.path = state->path, .data = state->bytes, .size = state->size}},
                       .count = 1};
    FileProblem problem = cli_write_outputs(&outputs, WRITE_IF_DIFFERENT);
    return problem.path ? strerror(problem.error) : NULL;
}

void cli_save_state(State *state, const Jobs *jobs) {
    Writer writer = {0};
    put_bytes(&writer, signature, SIGNATURE_SIZE);
    for (size_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].record)
            put_entry(&writer, jobs->items[i].record);
    put_digest(&writer, seal_of(writer.bytes, writer.size));
    free(state->bytes);
    state->bytes = writer.bytes;
    state->size = writer.size;
    const char *problem = state->path ? write_state(state) : NULL;
    if (problem)
        cli_say("warning: cannot keep the batch's state in '%s': %s\n"
                "note: so this work will be done again; see --state and --no-state\n",
                state->path, problem);
}

// Compares a ledger with the disk. Only bytes decide; a file's status merely spares reading it.
#include "ledger.h"

#include <stdatomic.h>
#include <stdlib.h>

static bool is_file(const Entry *entry) {
    return entry->kind == ENTRY_INPUT || entry->kind == ENTRY_OUTPUT;
}

static Digest stamp_of(FileStatus status) {
    uint64_t facts[] = {status.device, status.number, status.size, (uint64_t)status.written,
                        (uint64_t)status.changed};
    return cli_digest(0, facts, sizeof facts);
}

// Whether an edit from now on would be given another time. File systems that keep fractions of a
// second have ticks of up to 16 ms, and the others of up to 2 s.
static bool is_past(int64_t time, int64_t now) {
    return time < now - (time % SECOND != 0 ? 50 * MILLISECOND : 3 * (int64_t)SECOND);
}

// Brings `found`, `stamp` and `identity` up to date.
static void look_at(Entry *file) {
    FileStatus status = cli_file_status(file->text);
    uint64_t place[] = {status.device, status.number};
    file->identity = status.kind == FILE_REGULAR ? cli_digest(0, place, sizeof place) : 0;
    Digest stamp = stamp_of(status);
    if (stamp == file->stamp)
        return;
    file->stamp = 0;
    if (status.kind != FILE_REGULAR) {
        file->found = status.kind == FILE_ABSENT ? DIGEST_ABSENT : DIGEST_UNREADABLE;
        return;
    }
    int64_t now = cli_now();
    file->found = cli_digest_file(file->text);
    if (file->found != DIGEST_UNREADABLE && is_past(status.written, now) &&
        is_past(status.changed, now) && stamp_of(cli_file_status(file->text)) == stamp)
        file->stamp = stamp;
}

enum { FILES_AT_A_TIME = 32, FILES_FOR_A_THREAD = 256 };

typedef struct Survey {
    Entry **files;
    size_t count;
    atomic_size_t next;
} Survey;

static void look_at_some(void *user, int index) {
    (void)index;
    Survey *survey = user;
    for (size_t first; (first = atomic_fetch_add(&survey->next, FILES_AT_A_TIME)) < survey->count;)
        for (size_t i = first; i < first + FILES_AT_A_TIME && i < survey->count; i++)
            look_at(survey->files[i]);
}

static void look_at_those(bool is_wanted(const Entry *), const Ledger *ledger, int thread_count) {
    Survey survey = {.files = cli_resize(NULL, ledger->count, sizeof(Entry *))};
    for (size_t i = 0; i < ledger->count; i++)
        if (is_wanted(ledger->entries[i]))
            survey.files[survey.count++] = ledger->entries[i];
    size_t worthwhile = 1 + survey.count / FILES_FOR_A_THREAD;
    cli_run_on_threads(worthwhile < (size_t)thread_count ? (int)worthwhile : thread_count,
                       look_at_some, &survey);
    free(survey.files);
}

// An input, and the first of the paths that lead to its file.
typedef struct Alias {
    Digest identity;
    size_t index;
} Alias;

static int compare_aliases(const void *left, const void *right) {
    const Alias *a = left, *b = right;
    if (a->identity != b->identity)
        return a->identity < b->identity ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// `#pragma once` tells a link from a copy, though their bytes are the same. So this gives, for each
// entry, the index of the first input that is the same file. It is from malloc.
static size_t *find_first_paths(const Ledger *ledger) {
    size_t *firsts = cli_resize(NULL, ledger->count, sizeof *firsts), count = 0;
    Alias *aliases = cli_resize(NULL, ledger->count, sizeof *aliases);
    for (size_t i = 0; i < ledger->count; i++) {
        const Entry *entry = ledger->entries[i];
        firsts[i] = i;
        if (entry->kind == ENTRY_INPUT && entry->identity != 0)
            aliases[count++] = (Alias){entry->identity, i};
    }
    qsort(aliases, count, sizeof *aliases, compare_aliases);
    for (size_t i = 1; i < count; i++)
        if (aliases[i].identity == aliases[i - 1].identity)
            firsts[aliases[i].index] = firsts[aliases[i - 1].index];
    free(aliases);
    return firsts;
}

void cli_check_files(Ledger *ledger, int thread_count) {
    size_t *old_firsts = find_first_paths(ledger);
    look_at_those(is_file, ledger, thread_count);
    size_t *firsts = find_first_paths(ledger);
    for (size_t i = 0; i < ledger->count; i++) {
        Entry *entry = ledger->entries[i];
        if (is_file(entry) && (entry->found != entry->used || firsts[i] != old_firsts[i])) {
            entry->is_stale = true;
            entry->used = DIGEST_UNSEEN;
        }
        for (size_t item = 0; entry->items && item < entry->size; item++)
            entry->is_stale |= entry->items[item]->is_stale;
    }
    free(firsts);
    free(old_firsts);
}

static bool lacks_stamp(const Entry *entry) {
    return is_file(entry) &&
           (entry->found != entry->used || (entry->stamp == 0 && entry->used != DIGEST_ABSENT));
}

void cli_stamp_files(Ledger *ledger, int thread_count) {
    look_at_those(lacks_stamp, ledger, thread_count);
}

static bool was_edited_during_build(const Ledger *ledger) {
    for (size_t i = 0; i < ledger->count; i++) {
        const Entry *file = ledger->entries[i];
        if (file->kind == ENTRY_INPUT && file->used != DIGEST_UNSEEN &&
            file->found != DIGEST_UNREADABLE && file->found != file->used)
            return true;
    }
    return false;
}

// Waits a moment, and returns whether any input is other than it was.
static bool poll_inputs(const Ledger *ledger, int milliseconds) {
    cli_sleep(milliseconds);
    bool has_changed = false;
    for (size_t i = 0; i < ledger->count; i++) {
        Entry *file = ledger->entries[i];
        Digest before = file->found;
        if (file->kind == ENTRY_INPUT)
            look_at(file);
        has_changed |= file->found != before;
    }
    return has_changed;
}

// An editor may save in several steps. But a file that never rests must not hold the build up.
void cli_wait_for_change(Ledger *ledger) {
    enum { PERIOD = 100, REST = 30, MAX_RESTS = 30 };
    if (!was_edited_during_build(ledger))
        while (!poll_inputs(ledger, PERIOD))
            continue;
    for (int i = 0; i < MAX_RESTS && poll_inputs(ledger, REST); i++)
        continue;
}

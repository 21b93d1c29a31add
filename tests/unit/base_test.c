// Arenas, tables, text and locations.
#include "check.h"

static void test_shrinking(Job *job) {
    enum { SIZE = 1 << 22, KEPT = 100 };
    Arena *arena = &job->scratch;
    char *array = memset(arena_alloc(arena, SIZE), 1, SIZE);
    char *later = memset(arena_alloc(arena, 1), 2, 1);
    arena_shrink(arena, array, SIZE, KEPT);
    ArenaMark mark = arena_mark(arena);
    for (int round = 0; round < 2; round++) {
        char *inside = arena_alloc(arena, SIZE / 2);
        CHECK(inside >= array + KEPT && inside + SIZE / 2 <= array + SIZE);
        char *outside = arena_alloc(arena, SIZE / 2);
        CHECK((uintptr_t)outside - (uintptr_t)array >= SIZE);
        arena_rewind(arena, mark);
    }
    CHECK(array[KEPT - 1] == 1 && *later == 2);
}

// Each live allocation is full of its own number, so any two that overlapped would show it.
static void test_allocations_never_overlap(Job *job) {
    struct {
        char *bytes;
        size_t size;
    } live[250];
    Arena *arena = &job->scratch;
    uint64_t state = 1;
    ArenaMark start = arena_mark(arena);
    for (int round = 0; round < 40; round++) {
        ArenaMark mark = start;
        size_t count = 0, marked_count = 0;
        for (size_t step = 0; step < COUNT_OF(live); step++) {
            uint64_t choice = check_random(&state) >> 59, random = check_random(&state) >> 32;
            if (choice == 0) {
                mark = arena_mark(arena);
                marked_count = count;
            } else if (choice == 1) {
                arena_rewind(arena, mark);
                count = marked_count;
            } else if (choice < 8 && count > 0) {
                size_t at = random % count, kept = live[at].size / 2 * (choice % 2);
                arena_shrink(arena, live[at].bytes, live[at].size, kept);
                live[at].size = kept;
            } else {
                size_t size = random % ((size_t)16 << choice % 15);
                live[count].bytes = memset(arena_alloc_raw(arena, size), (char)count, size);
                live[count++].size = size;
            }
        }
        size_t wrong = 0;
        for (size_t i = 0; i < count; i++)
            for (size_t at = 0; at < live[i].size; at++)
                wrong += live[i].bytes[at] != (char)i;
        CHECK(wrong == 0);
        arena_rewind(arena, start);
    }
}

static void test_arena(Job *job) {
    Arena *arena = &job->scratch;
    char *kept = str_copy(arena, STR("kept"));
    ArenaMark mark = arena_mark(arena);
    void *small = arena_alloc(arena, 3);
    void *large = arena_alloc(arena, 1 << 20);
    arena_rewind(arena, mark);
    CHECK(arena_alloc(arena, 3) == small);
    CHECK(arena_alloc(arena, 1 << 20) == large);
    CHECK_TEXT(kept, "kept");

    Words words = {0};
    for (uint32_t i = 0; i < 100000; i++) {
        vec_push(arena, &words, i);
        if (i % 30000 == 0)
            CHECK((uintptr_t)arena_alloc(arena, 1) % 8 == 0);
    }
    for (uint32_t i = 0; i < words.count; i++)
        CHECK(words.items[i] == i);
}

static void test_map_against_an_array(Job *job) {
    uint32_t expected[500] = {0};
    Map map = {0};
    uint64_t state = 1;
    for (int i = 0; i < 20000; i++) {
        uint64_t key = (check_random(&state) >> 32) % COUNT_OF(expected);
        CHECK(map_get(&map, key << 40) == expected[key]);
        expected[key] = (uint32_t)(check_random(&state) >> 62);
        map_put(&job->arena, &map, key << 40, expected[key]);
    }
}

static void test_atoms(Job *job) {
    CHECK(atom_intern(&job->atoms, STR("")) == 0);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 1; i < 5000; i++) {
            const char *name = str_format(&job->arena, "%0*u", (int)(i % 90), i);
            CHECK(atom_find(&job->atoms, str_of(name)) == (pass ? i : 0));
            CHECK(atom_intern(&job->atoms, str_of(name)) == i);
            CHECK_TEXT(atom_text(&job->atoms, i), name);
        }
    }
}

static void test_decoding(Job *job) {
    const Str saved[] = {
        STR("a\n\xF0\x9F\x98\x80"),
        STR("a\r\xF0\x9F\x98\x80"),
        STR("\xEF\xBB\xBF\x61\n\xF0\x9F\x98\x80"),
        STR("\xFF\xFE\x61\0\n\0\x3D\xD8\0\xDE"),
        STR("\xFE\xFF\0\x61\0\n\xD8\x3D\xDE\0"),
        STR("\xFF\xFE\0\0\x61\0\0\0\n\0\0\0\0\xF6\x01\0"),
    };
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        CHECK(str_equal(text_decode(&job->arena, saved[i]), saved[0]));
    CHECK_TEXT(text_decode(&job->arena, STR("\xFF\xFE\x3D\xD8")).data, "\xEF\xBF\xBD");
}

static void test_diagnostics(Job *job) {
    SourceFile *file = source_add_file(&job->sources, "a", STR("one\r\n\t\xC3\xA9 x\r\nlast"));
    SourceLoc start = source_enter_file(&job->sources, file, 0);
    job_change_warnings(job, start + 12, (WarningState){UINT64_MAX, 0});
    job_warning(job, WARNING_CONVERSION, start + 9, "lossy");
    job_warning(job, WARNING_CONVERSION, start + 9, "lossy");
    job_warning(job, WARNING_CONVERSION, start + 13, "silenced");
    job_note(job, start, "silenced too");
    job->muted++;
    job_error(job, start, "tentative");
    job->muted--;
    CHECK(job->error_count == 0 && job->muted_errors == 1);
    Text text = {.arena = &job->arena};
    job_render_diagnostics(job, &text);
    CHECK_TEXT(text_finish(&text).data,
               "a:2:5: warning: lossy [-Wconversion]\n\t\xC3\xA9 x\n\t  ^\n");
}

int main(void) {
    check_in_job(test_arena);
    check_in_job(test_shrinking);
    check_in_job(test_allocations_never_overlap);
    check_in_job(test_map_against_an_array);
    check_in_job(test_atoms);
    check_in_job(test_decoding);
    check_in_job(test_diagnostics);
    return check_status();
}

// Compiles that share a cache share their work, and nobody can tell: a seeded project is edited at
// random, and each of its jobs is compiled with the cache and without.
#include "check.h"
#include "driver/cache.h"

enum { FILE_COUNT = 4, PIECE_COUNT = 12, FILE_SIZE = 48 << 10, MAX_ARGUMENTS = 16 };

// What a header is made of. `$` becomes a number of its own, and `?` the name of a macro.
static const char *const pieces[] = {
    "#undef ?\n#define ? 3\n",
    "#undef B\n",
    "#ifndef ?\n#define ? (1 + 1)\n#endif\n",
    "#define ? 5\n",
    ("#if ? > 1\nvoid f$() { sum += 1; }\n#elif defined(?)\nvoid f$() { sum *= 2; }\n#else\n"
     "void f$() {}\n#endif\n"),
    "void f$() { sum += A; }\n",
    "#ifdef ?\nvoid f$() { float x = ?.xx; sum += uint(x); }\n#else\nvoid f$() {}\n#endif\n",
    ("#define G$(x, y) x##y + #x[0]\n#undef G$\n#define G$(x, y) sum += x##y\n"
     "void f$() { G$(1, 2); G$(\n#ifdef ?\n3\n#endif\n, 4); }\n"),
    "#define TWICE$(x) x; x\nvoid f$() { TWICE$(sum += float2(1, 2)); }\n",
    "void f$() { sum += __LINE__ + __INCLUDE_LEVEL__; }\n",
    "void f$() { sum += __COUNTER__; }\n",
    "#if __has_include(\"3.h\")\nvoid f$() { sum++; }\n#else\nvoid f$() {}\n#endif\n",
    "#line 7$ \"elsewhere\"\n",
    "#pragma pack_matrix(row_major)\n",
    "#pragma once\n",
    "cbuffer C$ { float2x3 m$; }\nvoid f$() { sum += uint(m$[1][0]); }\n",
    "#pragma dxc diagnostic ignored \"-Wconversion\"\n",
    "#ifdef STRICT\n#pragma dxc diagnostic error \"-Wconversion\"\n#endif\n",
    "#ifdef B\n_Pragma(\"dxc diagnostic warning \\\"-Wconversion\\\"\")\n#endif\n",
    "#define NOTHING$\nNOTHING$\n#pragma message(\"here\")\n",
    "#ifdef BROKEN\nvoid f$() { missing(); }\n#else\nvoid f$() {}\n#endif\n",
    "template <class T> T t$(T a) { return a + 1; }\nvoid f$() { sum = t$(sum); }\n",
    ("namespace n { struct S$ { uint a; uint get() { return a; } }; }\n"
     "void f$() { n::S$ s = {sum}; sum += s.get(); }\n"),
    "Buffer<uint> b$ : register(ps, t1$);\nvoid f$() { sum += b$[0]; }\n",
    "static uint table$[] = {sum++, 2};\nvoid f$() { sum += table$[sum & 1]; }\n",
    "#if __SHADER_TARGET_STAGE == 0\nvoid f$() { sum--; }\n#else\nvoid f$() {}\n#endif\n",
    "void f$() { half h = 0.1; sum += uint(h * 99999.0); }\n",
    "void f$() { uint decltype = 2; sum += decltype; }\n",
};

static const char *const flags[] = {"-DA=1",
                                    "-DA=2",
                                    "-DB",
                                    "-DB=",
                                    "-DC",
                                    "-DBROKEN",
                                    "-DSTRICT",
                                    "-DUNREAD=1",
                                    "-DUNREAD=2",
                                    "-Zi",
                                    "-Od",
                                    "-WX",
                                    "-Zpr",
                                    "-spirv",
                                    "-spirv",
                                    "-HV2018",
                                    "-HV202x",
                                    "-Wno-conversion",
                                    "-enable-16bit-types",
                                    "-Frer.json"};

typedef struct Project {
    uint64_t random;
    char files[FILE_COUNT][FILE_SIZE];
    uint8_t chosen[FILE_COUNT][PIECE_COUNT], macros[FILE_COUNT][PIECE_COUNT];
    char main[4096];
} Project;

static uint32_t pick(Project *project, size_t count) {
    return (uint32_t)((check_random(&project->random) >> 32) % count);
}

static char *put_piece(char *at, const char *piece, int number, int macro) {
    for (; *piece; piece++) {
        if (*piece == '$')
            at += sprintf(at, "%d", number);
        else
            *at++ = (char)(*piece == '?' ? 'A' + macro : *piece);
    }
    *at = '\0';
    return at;
}

// Each is long enough for several passages and a checkpoint. The first two include another.
static void write_header(Project *project, int file) {
    char *at = project->files[file];
    at += sprintf(at, "#ifndef H%d\n#define H%d\n", file, file);
    for (int i = 0; i < PIECE_COUNT; i++) {
        int number = file * PIECE_COUNT + i;
        const char *piece = pieces[project->chosen[file][i]];
        at = put_piece(at, piece, number, project->macros[file][i]);
        if (!strstr(piece, "void f$"))
            at = put_piece(at, "void f$() {}\n", number, 0);
        at = put_piece(at, "uint g$(uint a) {\n", number, 0);
        for (int line = 0; line < 12; line++)
            at += sprintf(at, "    a = a * %d + (a >> 1); // %60s\n", line, "");
        at += sprintf(at, "    return a;\n}\n");
        if (file < 2 && i == PIECE_COUNT / 2)
            at += sprintf(at, "#include \"%d.h\"\n", file + 2);
    }
    at += sprintf(at, "void all%d() {", file);
    for (int i = 0; i < PIECE_COUNT; i++)
        at += sprintf(at, " f%d();", file * PIECE_COUNT + i);
    sprintf(at, " }\n#endif\n");
}

static void edit(Project *project, int file, int piece) {
    project->chosen[file][piece] = (uint8_t)pick(project, COUNT_OF(pieces));
    project->macros[file][piece] = (uint8_t)pick(project, 3);
    write_header(project, file);
}

static void write_main(Project *project, bool is_pixel) {
    static const char *const starts[] = {"", "", "\n\n// moved\n", "#undef A\n#define A 2\n"};
    char *at = project->main;
    int first = pick(project, 4) == 0, second = (int)pick(project, FILE_COUNT);
    at += sprintf(at, "%sstatic uint sum;\n#ifndef A\nstatic uint A;\n#endif\n",
                  starts[pick(project, COUNT_OF(starts))]);
    at += sprintf(at, "#include \"%d.h\"\n#include \"%d.h\"\n", first, second);
    sprintf(at, "RWBuffer<uint> data;\n%svoid main() { all%d(); all%d(); data[0] = sum; }\n",
            is_pixel ? "" : "[numthreads(1, 1, 1)] ", first, second);
}

static bool read_file(void *user, const char *path, const void **data, size_t *size) {
    const Project *project = user;
    bool is_header = path[0] >= '0' && path[0] < '0' + FILE_COUNT;
    *data = is_header ? project->files[path[0] - '0'] : project->main;
    *size = strlen(*data);
    return true;
}

static bool have_same_outputs(const UmberResult *a, const UmberResult *b) {
    for (size_t i = 0;; i++) {
        const UmberOutput *x = umber_result_output(a, i), *y = umber_result_output(b, i);
        if (!x || !y)
            return x == y;
        if (!str_equal((Str){x->data, x->size}, (Str){y->data, y->size}))
            return false;
    }
}

typedef struct Tally {
    int compiled, shared;
} Tally;

static void compare(Project *project, UmberCache *cache, const char **arguments, size_t count,
                    Tally *tally) {
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = arguments,
                             .argument_count = count,
                             .read_file = read_file,
                             .user = project,
                             .flags = UMBER_CHECK_CACHE};
    UmberResult *alone = umber_compile(NULL, &info);
    info.cache = cache;
    UmberResult *cached = umber_compile(NULL, &info);
    CHECK(umber_result_status(alone) != UMBER_BAD_ARGUMENTS);
    CHECK_TEXT(umber_result_messages(cached), umber_result_messages(alone));
    CHECK(have_same_outputs(cached, alone));
    for (size_t i = 0; umber_result_dependency(alone, i); i++)
        CHECK_TEXT(umber_result_dependency(cached, i), umber_result_dependency(alone, i));
    tally->compiled += umber_result_status(alone) == UMBER_OK;
    tally->shared += umber_result_was_shared(cached);
    umber_result_destroy(alone);
    umber_result_destroy(cached);
}

static void run_job(Project *project, UmberCache *cache, Tally *tally) {
    bool is_pixel = pick(project, 3) == 0;
    const char *arguments[MAX_ARGUMENTS] = {"main.hlsl", is_pixel ? "-Tps_6_2" : "-Tcs_6_2"};
    size_t count = 2;
    for (uint32_t i = pick(project, 3); i > 0; i--)
        arguments[count++] = flags[pick(project, COUNT_OF(flags))];
    write_main(project, is_pixel);
    compare(project, cache, arguments, count, tally);
    if (pick(project, 4) == 0) {
        arguments[count++] = flags[pick(project, COUNT_OF(flags))];
        compare(project, cache, arguments, count, tally);
    }
}

static void test_project(uint64_t seed, size_t limit, Tally *tally) {
    enum { JOB_COUNT = 40 };
    static Project project;
    project.random = seed;
    for (int i = 0; i < FILE_COUNT * PIECE_COUNT; i++)
        edit(&project, i / PIECE_COUNT, i % PIECE_COUNT);
    UmberCache *cache = umber_cache_create(NULL);
    umber_cache_set_limit(cache, limit);
    for (int job = 0; job < JOB_COUNT && check_status() == 0; job++) {
        if (pick(&project, 8) == 0) {
            int file = (int)pick(&project, FILE_COUNT);
            edit(&project, file, (int)pick(&project, PIECE_COUNT));
        }
        run_job(&project, cache, tally);
        CHECK(umber_cache_size(cache) <= limit);
        if (check_status() != 0)
            fprintf(stderr, "in job %d of seed %d\n", job, (int)seed);
    }
    umber_cache_destroy(cache);
}

// The project has no piece that a job must run for itself.
static void test_work_is_shared(void) {
    static Project project;
    for (int file = 0; file < FILE_COUNT; file++)
        write_header(&project, file);
    UmberCache *cache = umber_cache_create(NULL);
    const char *arguments[] = {"main.hlsl", "-Tcs_6_0", "-DLATE=1", "-DUNREAD=1"};
    Tally tally = {0};
    strcpy(project.main, "#include \"0.h\"\nRWBuffer<uint> data;\n"
                         "[numthreads(1, 1, 1)] void main() { data[0] = LATE; }");
    compare(&project, cache, arguments, COUNT_OF(arguments), &tally);
    arguments[3] = "-DUNREAD=2";
    compare(&project, cache, arguments, COUNT_OF(arguments), &tally);
    CHECK(tally.shared == 1);

    FrontCache *front = atomic_load(&cache->fronts[cache_home_of(NULL)]);
    uint32_t recording_count = front->passages.recording_count;
    for (int i = 0; i < 2; i++) {
        arguments[2] = i == 0 ? "-DLATE=2" : "-DLATE=3";
        compare(&project, cache, arguments, COUNT_OF(arguments), &tally);
    }
    CHECK(tally.shared == 1 && tally.compiled == 4);
    CHECK(front->passages.recording_count == recording_count + 2); // of the main file alone
    CHECK(front->checkpoints.count == 1);
    umber_cache_destroy(cache);
}

// The argument is a number of seeds.
int main(int argc, char **argv) {
    test_work_is_shared();
    Tally tally = {0};
    long seed_count = argc > 1 ? strtol(argv[1], NULL, 10) : 10;
    for (long seed = 1; seed <= seed_count && check_status() == 0; seed++)
        test_project((uint64_t)seed,
                     seed % 5 != 0 ? SIZE_MAX
                     : seed % 2    ? 300000
                                   : 3000000,
                     &tally);
    CHECK(tally.compiled > 20 * seed_count && tally.shared > seed_count);
    return check_status();
}

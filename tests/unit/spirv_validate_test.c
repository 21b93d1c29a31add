// The SPIR-V validator, on the file that is named: a valid module, after a first line with its
// environment. Lines of the form ";! OLD => NEW => MESSAGE" each change it once, and give a part of
// the error that must result, or "valid".
#include "check.h"
#include "spirv/val/dominators.h"
#include "umber.h"

enum { MAX_TEXT = 16384, MUTANTS = 3000 };

static UmberResult *validate(const char *environment, const void *module, size_t size) {
    const char *arguments[] = {"--target-env", environment};
    UmberToolInfo info = {sizeof info, arguments, COUNT_OF(arguments), module, size};
    return umber_validate(NULL, &info);
}

// Returns the number of words.
static size_t assemble(const char *environment, const char *text, uint32_t *words) {
    const char *arguments[] = {"--target-env", environment};
    UmberToolInfo info = {sizeof info, arguments, COUNT_OF(arguments), text, strlen(text)};
    UmberResult *result = umber_assemble(NULL, &info);
    const UmberOutput *module = umber_result_find_output(result, UMBER_OUTPUT_OBJECT);
    size_t size = CHECK_TEXT(umber_result_messages(result), "") ? module->size : 0;
    if (size)
        memcpy(words, module->data, size);
    umber_result_destroy(result);
    return size / sizeof *words;
}

static void expect(const char *environment, const char *text, const char *message) {
    static uint32_t words[MAX_TEXT];
    size_t count = assemble(environment, text, words);
    UmberResult *result = validate(environment, words, count * sizeof *words);
    const char *said = umber_result_messages(result);
    bool is_refused = umber_result_status(result) == UMBER_REFUSED;
    if (strcmp(message, "valid") == 0 ? is_refused : !is_refused || !strstr(said, message))
        CHECK_TEXT(said, message);
    umber_result_destroy(result);
}

// Ends `text` at the separator, and returns what follows, or null.
static char *split(char *text, const char *separator) {
    char *at = text ? strstr(text, separator) : NULL;
    if (!at)
        return NULL;
    *at = '\0';
    return at + strlen(separator);
}

// Damaged modules get a verdict, with a message if it is a refusal.
static void test_damage(const char *environment, const char *text) {
    static uint32_t original[MAX_TEXT];
    static uint32_t words[MAX_TEXT];
    size_t count = assemble(environment, text, original);
    uint64_t seed = count;
    for (int i = 0; count && i < MUTANTS; i++) {
        memcpy(words, original, count * sizeof *words);
        for (int change = 0; change <= i % 3; change++) {
            uint64_t random = check_random(&seed) >> 8;
            words[random % count] =
                i % 8 ? (uint32_t)(random >> 32) % original[3] : (uint32_t)(random >> 24);
        }
        size_t kept = i % 50 ? count : check_random(&seed) % count;
        UmberResult *result = validate(environment, words, kept * sizeof *words);
        UmberStatus status = umber_result_status(result);
        CHECK(status == UMBER_OK || (status == UMBER_REFUSED && *umber_result_messages(result)));
        umber_result_destroy(result);
    }
}

static void test_file(const char *path) {
    static char text[MAX_TEXT];
    static char changed[MAX_TEXT * 2];
    FILE *file = fopen(path, "r");
    if (!CHECK(file != NULL))
        return;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    char *environment = split(text, "--target-env ");
    char *module = split(environment, "\n");
    char *line = split(module, ";! ");
    if (!CHECK(line != NULL))
        return;
    expect(environment, module, "valid");
    test_damage(environment, module);
    for (char *next; line; line = next) {
        next = split(line, ";! ");
        char *replacement = split(line, " => ");
        char *message = split(replacement, " => ");
        const char *place = strstr(module, line);
        if (!CHECK(split(message, "\n") && place))
            continue;
        snprintf(changed, sizeof changed, "%.*s%s%s", (int)(place - module), module, replacement,
                 place + strlen(line));
        expect(environment, changed, message);
    }
}

// The vertices that the entry reaches without passing `removed`, as a mask.
static uint32_t reach(const SpirvGraph *graph, uint32_t removed) {
    uint32_t reached = removed != 0;
    for (uint32_t round = 0; round < graph->count * graph->count; round++) {
        uint32_t from = round % graph->count;
        for (uint32_t edge = graph->starts[from];
             (reached >> from & 1) && edge < graph->starts[from + 1]; edge++)
            reached |= (uint32_t)(graph->targets[edge] != removed) << graph->targets[edge];
    }
    return reached;
}

static void test_dominators_against_their_definition(Job *job) {
    enum { VERTICES = 14, DEGREE = 3 };
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        uint32_t starts[VERTICES + 1] = {0};
        uint32_t targets[VERTICES * DEGREE];
        for (uint32_t from = 0; from < VERTICES; from++) {
            starts[from + 1] = starts[from] + (uint32_t)(check_random(&seed) >> 40) % (DEGREE + 1);
            for (uint32_t edge = starts[from]; edge < starts[from + 1]; edge++)
                targets[edge] = (uint32_t)(check_random(&seed) >> 40) % VERTICES;
        }
        SpirvGraph graph = {VERTICES, starts, targets};
        SpirvDominators tree = spirv_find_dominators(&job->arena, &graph);
        uint32_t reached = reach(&graph, VERTICES);
        for (uint32_t above = 0; above < VERTICES; above++) {
            uint32_t dominated = reached & ~reach(&graph, above);
            CHECK((tree.enter[above] != 0) == (reached >> above & 1));
            for (uint32_t below = 0; below < VERTICES; below++)
                CHECK(!tree.enter[below] ||
                      spirv_dominates(&tree, above, below) == (dominated >> below & 1));
        }
    }
}

int main(int count, char **arguments) {
    if (count > 1)
        test_file(arguments[1]);
    else
        check_in_job(test_dominators_against_their_definition);
    return check_status();
}

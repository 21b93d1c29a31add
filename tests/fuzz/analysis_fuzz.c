// A line of flags and then HLSL, analysed. Each question is asked, at places all over it.
#include "fuzz.h"
#include "umber_analysis.h"

#include <string.h>

enum { PLACES = 6 };

static void check_range(const UmberResult *result, UmberRange range) {
    if (range.start.offset > range.end.offset || (range.path[0] != '\0') != (range.start.line > 0))
        fuzz_fail("a range is wrong", result);
}

static void check_names(const UmberResult *result, const UmberName *const *names) {
    for (; *names; names++) {
        check_range(result, (*names)->range);
        check_range(result, (*names)->declaration);
        check_range(result, (*names)->extent);
    }
}

static void ask_at(UmberResult *result, UmberPosition place) {
    const UmberHover *hover = umber_hover(result, NULL, place.line, place.column);
    if (hover)
        check_range(result, hover->range);
    const UmberCompletion *first = umber_complete(result, NULL, place.line, place.column, 30)[0];
    if (first)
        check_range(result, first->range);
    umber_list_signatures(result, NULL, place.line, place.column + 1);
    const UmberName *const *names = umber_names_at(result, NULL, place.line, place.column);
    check_names(result, names);
    if (names[0])
        check_names(result, umber_find_name(result, names[0]->text));
}

static void ask_all(UmberResult *result, const char *source, size_t size) {
    for (const UmberProblem *const *at = umber_list_problems(result); *at; at++)
        check_range(result, (*at)->range);
    for (const UmberRange *const *at = umber_list_inactive_lines(result, NULL); *at; at++)
        check_range(result, **at);
    check_names(result, umber_list_names(result, NULL));
    UmberPosition place = {1, 1, 0};
    for (size_t i = 0; i <= size; i++) {
        if ((size - i) % (size / PLACES + 1) == 0)
            ask_at(result, place);
        bool ends_line = i < size && source[i] == '\n';
        place.line += ends_line;
        place.column = ends_line ? 1 : place.column + 1;
    }
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    const char *source = memchr(data, '\n', size);
    if (!source)
        return 0;
    source++;
    UmberResult *line = umber_read_batch(NULL, data, (size_t)(source - data));
    const UmberBatchJob *job = umber_result_batch_job(line, 0);
    if (job && !job->problem) {
        UmberCompileInfo info = {sizeof info,
                                 job->arguments,
                                 job->argument_count,
                                 source,
                                 size - (size_t)(source - data),
                                 fuzz_read_no_file,
                                 .flags = UMBER_SKIP_CODE | (size % 2 ? UMBER_UTF16_COLUMNS : 0)};
        UmberResult *result = umber_analyse(NULL, &info);
        ask_all(result, source, info.source_size);
        umber_result_destroy(result);
    }
    umber_result_destroy(line);
    return 0;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t max_size, unsigned seed) {
    return fuzz_mutate_hlsl(data, size, max_size, seed);
}

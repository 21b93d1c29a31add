// Diagnostics with their ranges, and the lines that conditionals leave out.
#include "hlsl/analysis/analysis.h"

enum { MAX_PROBLEMS = 100, MAX_TRAIL = 16 };

static UmberProblem make_note(Analysis *a, const char *message, Spot spot) {
    static const UmberProblem *const none[] = {NULL};
    return (UmberProblem){UMBER_NOTE, message, "", token_range(a, spot), none};
}

// Adds a note for each macro and each #include around the location, the innermost first.
static void add_trail(Analysis *a, Answers *notes, SourceLoc loc) {
    for (int length = 0; length < MAX_TRAIL; length++) {
        SourceOrigin origin = source_origin(&a->job->sources, loc);
        if (origin.parent == 0)
            return;
        const char *macro = atom_text(&a->job->atoms, origin.macro);
        UmberProblem note = origin.macro == 0
                                ? make_note(a, "included from here", outer_spot(a, origin.parent))
                                : make_note(a, str_format(a->answers, "in the macro '%s'", macro),
                                            spelling_spot(a, loc));
        ADD_ANSWER(a, notes, note);
        loc = origin.parent;
    }
}

const void *analysis_problems(Analysis *a, Question question) {
    (void)question;
    Answers problems = {0};
    const Diagnostic *all = a->job->diagnostics.items;
    for (uint32_t i = 0; i < a->diagnostic_count && problems.count < MAX_PROBLEMS;) {
        const Diagnostic *first = &all[i++];
        Answers notes = {0};
        for (; i < a->diagnostic_count && all[i].severity == SEVERITY_NOTE; i++) {
            UmberProblem note = make_note(a, all[i].message, outer_spot(a, all[i].loc));
            ADD_ANSWER(a, &notes, note);
        }
        add_trail(a, &notes, first->loc);
        UmberProblem problem = make_note(a, first->message, outer_spot(a, first->loc));
        problem.severity = first->severity == SEVERITY_ERROR ? UMBER_ERROR : UMBER_WARNING;
        problem.warning = first->warning != NULL ? first->warning : "";
        problem.notes = finish_answers(a, &notes);
        ADD_ANSWER(a, &problems, problem);
    }
    return finish_answers(a, &problems);
}

const void *analysis_inactive_lines(Analysis *a, Question question) {
    Answers ranges = {0};
    Spot start = {0};
    SourceLoc first_inclusion = 0;
    for (uint32_t i = 0; i < a->sightings.log.count; i++) {
        const Sighting *sighting = &a->sightings.log.items[i];
        if (sighting->kind != SIGHT_SKIPPED)
            continue;
        Spot spot = outer_spot(a, sighting->loc);
        if (spot.document != question.document)
            continue;
        if (first_inclusion == 0)
            first_inclusion = sighting->loc - spot.offset;
        if (sighting->loc - spot.offset != first_inclusion)
            break;
        if (start.document == NULL)
            start = spot;
        if (sighting->detail == 0)
            continue;
        const char *text = spot.document->text.data;
        uint32_t end = outer_spot(a, sighting->detail).offset;
        while (start.offset < end && text[start.offset++] != '\n')
            continue;
        while (end > start.offset && text[end] != '\n')
            end--;
        UmberRange range = make_range(a, start, end - (end > 0 && text[end - 1] == '\r'));
        if (end > start.offset)
            ADD_ANSWER(a, &ranges, range);
        start.document = NULL;
    }
    return finish_answers(a, &ranges);
}

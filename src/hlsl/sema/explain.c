// The notes that make an error in a template readable: which instances led to it, and why a
// candidate does not apply. Substitution fails silently, and often. So it is repeated, with its
// first error kept, only once that has turned out to matter.
#include "hlsl/sema/templates.h"

const Trail *extend_trail(Parser *p, const Record *owner, Atom name, TemplateArguments arguments,
                          SourceLoc loc) {
    Trail trail = {owner, name, arguments, loc, p->at.trail};
    return arena_copy(p->arena, &trail, sizeof trail);
}

void note_trail(Parser *p) {
    enum { SHOWN_AT_EACH_END = 4 };
    uint32_t count = 0, step = 0;
    for (const Trail *trail = p->at.trail; trail != NULL; trail = trail->outer)
        count++;
    for (const Trail *trail = p->at.trail; trail != NULL; trail = trail->outer, step++) {
        if (step < SHOWN_AT_EACH_END || step + SHOWN_AT_EACH_END >= count)
            job_note(p->job, trail->loc, "in the instance '%s%s%s', which is needed here",
                     trail->owner != NULL ? type_name(p->types, trail->owner->type) : "",
                     trail->owner != NULL ? "::" : "",
                     instance_name(p->types, trail->name, trail->arguments));
        else if (step == SHOWN_AT_EACH_END)
            job_note(p->job, trail->loc, "%u more instances are left out",
                     count - 2 * SHOWN_AT_EACH_END);
    }
}

void begin_explanation(Parser *p, Explanation *explanation) {
    *explanation = (Explanation){.muted = p->job->muted + 1, .trail = p->at.trail};
    p->explanation = explanation;
}

void keep_reason(Parser *p, SourceLoc loc, const char *format, va_list values) {
    Explanation *explanation = p->explanation;
    if (explanation->reason != NULL || explanation->muted != p->job->muted)
        return;
    explanation->reason = str_vformat(p->arena, format, values);
    // The place to show is the candidate's own condition, not the inside of `enable_if`.
    explanation->loc = loc;
    for (const Trail *trail = p->at.trail; trail != explanation->trail; trail = trail->outer)
        explanation->loc = trail->loc;
}

void end_explanation(Parser *p, const char *candidate, SourceLoc loc) {
    const Explanation *explanation = p->explanation;
    p->explanation = NULL;
    p->job->dropping_notes = false; // the substitution's silent errors have set it
    if (explanation->reason != NULL)
        job_note(p->job, explanation->loc != 0 ? explanation->loc : loc,
                 "this %s does not apply: %s", candidate, explanation->reason);
}

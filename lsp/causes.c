// Why some jobs have a problem and others do not: the fewest conditions that tell them apart.
#include "lsp.h"

enum { MAX_CONDITIONS = 4 };

static void add_condition(Job *job, char *phrase) {
    json_object_set_new_nocheck(job->conditions, phrase, json_true());
    free(phrase);
}

// In the order in which they are preferred as causes.
static json_t *conditions_of(Job *job) {
    static const char *const flags[] = {"D", "T", "E", "HV"};
    if (job->conditions)
        return job->conditions;
    job->conditions = json_object();
    add_condition(job, format_text("for %s", target_of(job)));
    for (size_t flag = 0; flag < COUNT_OF(flags); flag++) {
        for (size_t i = 0; i < json_array_size(job->arguments); i++) {
            const char *value = flag_value(job, &i, flags[flag]);
            if (value)
                add_condition(job, format_text("with -%s %s", flags[flag], value));
        }
        if (flag == 0 && job->main)
            add_condition(job, format_text("in %s", base_name(job->main->path)));
    }
    if (has_flag(job, "enable-16bit-types"))
        add_condition(job, format_text("with -enable-16bit-types"));
    return job->conditions;
}

char *describe_job(Job *job) {
    char *text = format_text("%s", job->main ? base_name(job->main->path) : "a job");
    const char *phrase;
    json_t *unused;
    json_object_foreach(conditions_of(job), phrase, unused) {
        if (strncmp(phrase, "in ", 3) == 0)
            continue;
        append_text(&text, " ");
        append_text(&text, phrase + (phrase[0] == 'w' ? strlen("with ") : 0));
    }
    return text;
}

typedef LIST(Job *) Jobs;

static size_t count_holders(Jobs jobs, const char *phrase) {
    size_t count = 0;
    for (size_t i = 0; i < jobs.count; i++)
        count += json_object_get(conditions_of(jobs.items[i]), phrase) != NULL;
    return count;
}

typedef struct Cause {
    const char *phrase;
    bool is_lacked;  // the jobs that fail are those without it
    size_t excluded; // how many of the jobs that pass it accounts for
} Cause;

static Cause find_best_cause(Jobs failing, Jobs passing) {
    Cause best = {0};
    const char *phrase;
    json_t *unused;
    json_object_foreach(conditions_of(failing.items[0]), phrase, unused) {
        size_t excluded = passing.count - count_holders(passing, phrase);
        if (excluded > best.excluded && count_holders(failing, phrase) == failing.count)
            best = (Cause){phrase, false, excluded};
    }
    json_object_foreach(conditions_of(passing.items[0]), phrase, unused) {
        size_t excluded = strncmp(phrase, "with ", 5) == 0 ? count_holders(passing, phrase) : 0;
        if (excluded > best.excluded && count_holders(failing, phrase) == 0)
            best = (Cause){phrase, true, excluded};
    }
    return best;
}

// Drops the passing jobs that it accounts for. Null if it finds nothing.
static char *find_causes(Jobs failing, Jobs *passing) {
    char *text = NULL;
    for (int count = 0; count < MAX_CONDITIONS && passing->count > 0; count++) {
        Cause cause = find_best_cause(failing, *passing);
        if (!cause.phrase)
            break;
        append_text(&text, text ? ", " : "");
        append_text(&text, cause.is_lacked ? "without" : "");
        append_text(&text, cause.phrase + (cause.is_lacked ? strlen("with") : 0));
        size_t kept = 0;
        for (size_t i = 0; i < passing->count; i++)
            if (!json_object_get(passing->items[i]->conditions, cause.phrase) == cause.is_lacked)
                passing->items[kept++] = passing->items[i];
        passing->count = kept;
    }
    return text;
}

char *describe_cause(const Server *s, const File *file, const json_t *numbers) {
    Jobs failing = {0}, passing = {0};
    for (size_t i = 0, next = 0; i < s->batch_job_count; i++) {
        Job *job = s->jobs.items[i];
        size_t before = next;
        while (next < json_array_size(numbers) &&
               json_integer_value(json_array_get(numbers, next)) == (json_int_t)i)
            next++;
        if (next > before)
            PUSH(&failing, job);
        else if (job->checked != 0 && find_input(job, file) &&
                 !has_changed_since(job, job->checked))
            PUSH(&passing, job);
    }
    char *text = failing.count > 0 ? find_causes(failing, &passing) : NULL;
    // No conditions are common to just those that fail, so one of them serves as an example.
    if (failing.count > 0 && passing.count > 0) {
        char *example = describe_job(failing.items[0]);
        free(text);
        text = format_text("in %d job%s %s", (int)failing.count,
                           failing.count > 1 ? "s, such as" : ":", example);
        free(example);
    }
    free(failing.items);
    free(passing.items);
    return text;
}

// Where a job's time goes, for -ftime-trace. A job without a trace never reads the clock.
#ifndef UMBER_BASE_TRACE_H
#define UMBER_BASE_TRACE_H

#include "base/job.h"

// In microseconds.
typedef uint64_t TraceTime;

// From now on the job keeps each span that lasts at least that long.
void trace_enable(Job *job, TraceTime granularity);
// The spans in Chrome's Trace Event format.
Str trace_as_json(Job *job);

TraceTime trace_read_clock(void);
void trace_add_span(Job *job, TraceTime start, const char *name, SourceLoc loc);

static inline TraceTime trace_begin(const Job *job) {
    return job->trace ? trace_read_clock() : 0;
}

// The name is static. `loc` may be 0.
static inline void trace_end(Job *job, TraceTime start, const char *name, SourceLoc loc) {
    if (job->trace)
        trace_add_span(job, start, name, loc);
}

#endif

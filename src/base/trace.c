// Gathers spans of time, and writes them as JSON.
#include "base/trace.h"

#include <inttypes.h>
#include <time.h>

typedef struct Span {
    const char *name;
    SourceLoc loc;
    TraceTime start, length;
} Span;

typedef struct Trace {
    TraceTime start, granularity;
    VEC(Span) spans;
} Trace;

TraceTime trace_read_clock(void) {
#ifdef TIME_UTC
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (TraceTime)now.tv_sec * 1000000 + (TraceTime)now.tv_nsec / 1000;
#else // MinGW's older C library, whose `clock` counts milliseconds on the wall
    return (TraceTime)clock() * 1000;
#endif
}

void trace_enable(Job *job, TraceTime granularity) {
    job->trace = NEW(&job->arena, Trace);
    *job->trace = (Trace){.start = trace_read_clock(), .granularity = granularity};
}

// The clock may be set back meanwhile.
static TraceTime between(TraceTime start, TraceTime end) {
    return end > start ? end - start : 0;
}

void trace_add_span(Job *job, TraceTime start, const char *name, SourceLoc loc) {
    Trace *trace = job->trace;
    Span span = {name, loc, between(trace->start, start), between(start, trace_read_clock())};
    if (span.length >= trace->granularity)
        vec_push(&job->arena, &trace->spans, span);
}

Str trace_as_json(Job *job) {
    Trace *trace = job->trace;
    trace->granularity = 0;
    trace_add_span(job, trace->start, "compiling", 0);
    Text text = {.arena = &job->arena};
    text_puts(&text, "{\"traceEvents\": [");
    for (uint32_t i = 0; i < trace->spans.count; i++) {
        Span span = trace->spans.items[i];
        text_format(
            &text,
            "%s\n  {\"name\": \"%s\", \"ph\": \"X\", \"pid\": 1, \"tid\": 1, \"ts\": %" PRIu64
            ", \"dur\": %" PRIu64,
            i > 0 ? "," : "", span.name, span.start, span.length);
        SourcePosition position = source_position(&job->sources, span.loc);
        if (position.file) {
            text_puts(&text, ", \"args\": {\"detail\": ");
            text_put_json_string(&text, position.path);
            text_format(&text, ", \"line\": %u}", position.line);
        }
        text_putc(&text, '}');
    }
    text_puts(&text, "\n]}\n");
    return text_finish(&text);
}

// Checks a serialised root signature: that it is sound, and that it binds what a shader uses.
#include "base/number.h"
#include "dxil/container/root_signature.h"

#include <stdlib.h>

// Registers that the root signature binds.
typedef struct Span {
    uint32_t resource_class, space, first, last, visibility;
    bool is_root_descriptor;
} Span;

typedef struct Checker {
    Job *job;
    Str data;
    const char *problem; // the first
    bool has_flags;
    VEC(Span) spans;
} Checker;

static void require(Checker *checker, bool holds, const char *problem) {
    if (!holds && !checker->problem)
        checker->problem = problem;
}

static uint32_t word(Checker *checker, uint64_t record, uint64_t index) {
    require(checker, record + 4 * index + 4 <= checker->data.length, "an offset is out of range");
    return dxil_word_in(checker->data, record + 4 * index);
}

static void add_span(Checker *checker, Span span) {
    const uint32_t first_reserved_space = 0xFFFFFFF0;
    require(checker, span.visibility < VISIBILITY_COUNT, "a visibility is not known");
    require(checker, span.space < first_reserved_space, "spaces from 4294967280 are reserved");
    require(checker, checker->spans.count < checker->data.length / 8, "its records overlap");
    vec_push(&checker->job->scratch, &checker->spans, span);
}

static void check_data_flags(Checker *checker, uint32_t flags, uint32_t others) {
    uint32_t data = flags & DATA_FLAGS;
    require(checker, (flags & ~(data | others)) == 0, "a flag does not apply to its descriptor");
    require(checker, (data & (data - 1)) == 0, "a descriptor can have only one DATA flag");
    require(checker,
            !(flags & DESCRIPTORS_VOLATILE && flags & (DATA_STATIC | DESCRIPTORS_BOUNDS_CHECKED)),
            "DESCRIPTORS_VOLATILE cannot go with a STATIC flag");
}

static void check_table(Checker *checker, uint32_t table, uint32_t visibility) {
    uint32_t words = checker->has_flags ? RANGE_WORDS : RANGE_WORDS - 1;
    uint64_t next_offset = 0;
    for (uint32_t i = 0; i < word(checker, table, TABLE_RANGE_COUNT) && !checker->problem; i++) {
        uint64_t range = word(checker, table, TABLE_RANGES) + UINT64_C(4) * words * i;
        uint32_t resource_class = word(checker, range, RANGE_CLASS),
                 count = word(checker, range, RANGE_COUNT);
        uint32_t first = word(checker, range, RANGE_REGISTER),
                 flags = checker->has_flags ? word(checker, range, RANGE_FLAGS) : 0;
        uint64_t offset = word(checker, range, words - 1) == DXIL_UNBOUND
                              ? next_offset
                              : word(checker, range, words - 1);
        uint64_t last = count == DXIL_UNBOUND ? DXIL_UNBOUND : (uint64_t)first + count - 1;
        require(checker, resource_class < DXIL_CLASS_COUNT, "a range's type is not known");
        require(
            checker,
            (resource_class == DXIL_SAMPLER) ==
                (word(checker, word(checker, table, TABLE_RANGES), RANGE_CLASS) == DXIL_SAMPLER),
            "a table cannot mix samplers with other descriptors");
        require(checker, count > 0, "numDescriptors cannot be 0");
        require(checker, offset <= UINT32_MAX, "a range after an unbounded one needs an offset");
        next_offset = count == DXIL_UNBOUND ? UINT64_C(1) << 32 : offset + count;
        require(checker, last <= UINT32_MAX && next_offset <= UINT64_C(1) << 32,
                "a range passes the last register or offset");
        require(checker, resource_class != DXIL_SAMPLER || !(flags & DATA_FLAGS),
                "samplers can have no DATA flag");
        check_data_flags(checker, flags, DESCRIPTORS_VOLATILE | DESCRIPTORS_BOUNDS_CHECKED);
        add_span(checker, (Span){resource_class, word(checker, range, RANGE_SPACE), first,
                                 (uint32_t)last, visibility, false});
    }
}

static void check_parameter(Checker *checker, uint64_t parameter) {
    uint32_t type = word(checker, parameter, PARAMETER_TYPE),
             contents = word(checker, parameter, PARAMETER_CONTENTS);
    uint32_t visibility = word(checker, parameter, PARAMETER_VISIBILITY),
             number = word(checker, contents, DESCRIPTOR_REGISTER);
    require(checker, type <= ROOT_UAV, "a parameter's type is not known");
    if (type == ROOT_TABLE) {
        check_table(checker, contents, visibility);
        return;
    }
    if (type != ROOT_CONSTANTS && checker->has_flags)
        check_data_flags(checker, word(checker, contents, DESCRIPTOR_FLAGS), 0);
    uint32_t resource_class = type == ROOT_SRV ? DXIL_SRV : type == ROOT_UAV ? DXIL_UAV : DXIL_CBV;
    add_span(checker, (Span){resource_class, word(checker, contents, DESCRIPTOR_SPACE), number,
                             number, visibility, true});
}

static void check_sampler(Checker *checker, uint64_t sampler) {
    enum { ANISOTROPIC = 0x40 };
    double bias = float_from_bits(word(checker, sampler, SAMPLER_BIAS), 32);
    uint32_t number = word(checker, sampler, SAMPLER_REGISTER);
    require(checker, bias >= -16 && bias <= 15.99, "mipLODBias must be from -16 to 15.99");
    require(checker,
            word(checker, sampler, SAMPLER_ANISOTROPY) <= 16 ||
                !(word(checker, sampler, SAMPLER_FILTER) & ANISOTROPIC),
            "maxAnisotropy must be at most 16");
    add_span(checker, (Span){DXIL_SAMPLER, word(checker, sampler, SAMPLER_SPACE), number, number,
                             word(checker, sampler, SAMPLER_VISIBILITY), false});
}

static int compare_spans(const void *left, const void *right) {
    const Span *a = left, *b = right;
    if (a->resource_class != b->resource_class)
        return a->resource_class < b->resource_class ? -1 : 1;
    if (a->space != b->space)
        return a->space < b->space ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static bool is_visible(const Span *span, uint32_t visibility) {
    return span->visibility == VISIBLE_TO_ALL || span->visibility == visibility;
}

static void check_overlaps(Checker *checker) {
    if (checker->spans.count > 1)
        qsort(checker->spans.items, checker->spans.count, sizeof(Span), compare_spans);
    for (uint32_t visibility = 1; visibility < VISIBILITY_COUNT && !checker->problem;
         visibility++) {
        const Span *before = NULL;
        for (uint32_t i = 0; i < checker->spans.count && !checker->problem; i++) {
            const Span *span = &checker->spans.items[i];
            if (!is_visible(span, visibility))
                continue;
            if (before && before->resource_class == span->resource_class &&
                before->space == span->space && before->last >= span->first)
                checker->problem = str_format(
                    &checker->job->arena, "register %c%u of space %u is bound twice",
                    dxil_register_letters[span->resource_class], span->first, span->space);
            before = span;
        }
    }
}

// The last span that starts no later than the resource, or null. The spans are in order.
static const Span *find_span(const Checker *checker, const DxilResource *resource) {
    Span wanted = {.resource_class = resource->view.resource_class,
                   .space = resource->space,
                   .first = resource->first};
    uint32_t low = 0, high = checker->spans.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_spans(&checker->spans.items[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &checker->spans.items[low - 1] : NULL;
}

static void check_resource(Checker *checker, const DxilResource *resource, bool is_denied) {
    const DxilView *view = &resource->view;
    const Span *span = find_span(checker, resource);
    bool needs_table = dxil_is_typed(view->kind) || view->kind == DXIL_KIND_TBUFFER ||
                       dxil_is_feedback(view->kind) || view->flags & DXIL_RESOURCE_COUNTER;
    const char *problem = NULL;
    if (!span || span->resource_class != view->resource_class || span->space != resource->space ||
        span->last < dxil_last_register(resource))
        problem = "is not bound for this stage, whole and in one range";
    else if (is_denied)
        problem = "is used by a stage that a DENY flag shuts out";
    else if (needs_table && span->is_root_descriptor)
        problem = "is typed or has a counter, and so cannot be a root descriptor";
    if (problem && !checker->problem)
        checker->problem = str_format(&checker->job->arena, "'%s' (%c%u, space%u) %s",
                                      atom_text(&checker->job->atoms, resource->name),
                                      dxil_register_letters[view->resource_class], resource->first,
                                      resource->space, problem);
}

static void check_program(Checker *checker, const DxilProgram *program, uint32_t flags) {
    static const struct {
        uint16_t visibility, denial;
    } stages[STAGE_COUNT] = {
        [STAGE_VERTEX] = {VISIBLE_TO_VERTEX, ROOT_FLAG_DENY_VERTEX},
        [STAGE_HULL] = {VISIBLE_TO_HULL, ROOT_FLAG_DENY_HULL},
        [STAGE_DOMAIN] = {VISIBLE_TO_DOMAIN, ROOT_FLAG_DENY_DOMAIN},
        [STAGE_GEOMETRY] = {VISIBLE_TO_GEOMETRY, ROOT_FLAG_DENY_GEOMETRY},
        [STAGE_PIXEL] = {VISIBLE_TO_PIXEL, ROOT_FLAG_DENY_PIXEL},
        [STAGE_AMPLIFICATION] = {VISIBLE_TO_AMPLIFICATION, ROOT_FLAG_DENY_AMPLIFICATION},
        [STAGE_MESH] = {VISIBLE_TO_MESH, ROOT_FLAG_DENY_MESH},
    };
    uint32_t kept = 0;
    for (uint32_t i = 0; i < checker->spans.count; i++)
        if (is_visible(&checker->spans.items[i], stages[program->stage].visibility))
            checker->spans.items[kept++] = checker->spans.items[i];
    checker->spans.count = kept;
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT; i++)
        for (uint32_t j = 0; j < program->resources[i].count; j++)
            check_resource(checker, &program->resources[i].items[j],
                           flags & stages[program->stage].denial);
}

bool dxil_check_root_signature(Job *job, Str data, SourceLoc loc, const DxilProgram *program) {
    const uint32_t known_flags = 0x80000FFF;
    Checker *checker = &(Checker){.job = job, .data = data};
    ArenaMark mark = arena_mark(&job->scratch);
    uint32_t version = word(checker, 0, HEADER_VERSION), flags = word(checker, 0, HEADER_FLAGS);
    require(checker, version == DXIL_ROOT_1_0 || version == DXIL_ROOT_1_1,
            "its version is not 1.0 or 1.1");
    require(checker, (flags & ~known_flags) == 0, "a flag is not known");
    require(checker, !(flags & ROOT_FLAG_LOCAL) || flags == ROOT_FLAG_LOCAL,
            "a local one can have no other flag");
    checker->has_flags = version != DXIL_ROOT_1_0;
    for (uint32_t i = 0; i < word(checker, 0, HEADER_PARAMETER_COUNT) && !checker->problem; i++)
        check_parameter(checker,
                        word(checker, 0, HEADER_PARAMETERS) + UINT64_C(4) * PARAMETER_WORDS * i);
    for (uint32_t i = 0; i < word(checker, 0, HEADER_SAMPLER_COUNT) && !checker->problem; i++)
        check_sampler(checker, word(checker, 0, HEADER_SAMPLERS) + UINT64_C(4) * SAMPLER_WORDS * i);
    check_overlaps(checker);
    if (program)
        check_program(checker, program, flags);
    arena_rewind(&job->scratch, mark);
    if (checker->problem)
        job_error(job, loc, "in the root signature: %s", checker->problem);
    return !checker->problem;
}

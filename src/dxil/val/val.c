// Checks a program: its resources here, and its entry points and code in the files beside this.
#include "dxil/val/checks.h"

#include <stdlib.h>

bool dxil_refuse(Checker *checker, const char *format, ...) {
    if (format == checker->last_format && checker->loc == checker->last_loc)
        return false;
    Text message = {.arena = &checker->job->arena};
    if (checker->loc == 0 && checker->function_name)
        text_format(&message,
                    "in '%s': ", checker->function_name + (checker->function_name[0] == '\1'));
    va_list values;
    va_start(values, format);
    text_vformat(&message, format, values);
    va_end(values);
    job_error(checker->job, checker->loc, "%s", text_finish(&message).data);
    checker->last_format = format;
    checker->last_loc = checker->loc;
    return false;
}

bool dxil_require_model(Checker *checker, uint32_t model, const char *what) {
    return dxil_require(checker, checker->program->model >= model, "%s needs shader model 6.%u",
                        what, model - 60);
}

bool dxil_require_range(Checker *checker, uint64_t value, uint32_t least, uint32_t most,
                        const char *what) {
    return dxil_require(checker, value >= least && value <= most,
                        "%s must be from %u to %u, and is %llu", what, least, most,
                        (unsigned long long)value);
}

static void check_resource(Checker *checker, const DxilResource *resource) {
    enum { MAX_STRIDE = 2048, MAX_CONSTANT_BUFFER = 65536 };
    const DxilView *view = &resource->view;
    Stage stage = checker->program->stage;
    checker->loc = resource->loc;
    if (view->kind == DXIL_KIND_STRUCTURED_BUFFER) {
        dxil_require_range(checker, view->size, 0, MAX_STRIDE,
                           "the size of a structured buffer's element");
        dxil_require(checker, view->size % 4 == 0 || checker->module->has_native_16_bit,
                     "the size of a structured buffer's element must be a multiple of 4");
    }
    if (view->kind == DXIL_KIND_CBUFFER)
        dxil_require_range(checker, view->size, 0, MAX_CONSTANT_BUFFER,
                           "the size of a constant buffer");
    if (view->resource_class == DXIL_UAV && dxil_is_multisampled(view->kind))
        dxil_require_model(checker, 67, "a writable multisampled texture");
    dxil_require(checker, view->lanes <= 4, "a texel must fit in four 32-bit values");
    dxil_require(checker,
                 !(view->flags & DXIL_RESOURCE_ORDERED) || stage == STAGE_PIXEL ||
                     stage == STAGE_LIBRARY,
                 "a rasteriser-ordered resource is for pixel shaders alone");
    dxil_require(checker,
                 !(view->flags & DXIL_RESOURCE_COUNTER &&
                   view->flags & (DXIL_RESOURCE_COHERENT | DXIL_RESOURCE_REORDER_COHERENT)),
                 "a buffer with a counter cannot be 'globallycoherent' or 'reordercoherent'");
    if (view->flags & DXIL_RESOURCE_REORDER_COHERENT)
        dxil_require_model(checker, 69, "'reordercoherent'");
    dxil_require(checker,
                 resource->first == DXIL_UNBOUND ? stage == STAGE_LIBRARY
                                                 : dxil_last_register(resource) >= resource->first,
                 "the registers of '%s' are out of range", dxil_text(checker, resource->name));
}

static int compare_registers(const void *left, const void *right) {
    const DxilResource *a = *(const DxilResource *const *)left,
                       *b = *(const DxilResource *const *)right;
    if (a->space != b->space)
        return a->space < b->space ? -1 : 1;
    return a->first != b->first ? (a->first < b->first ? -1 : 1) : (a > b) - (a < b);
}

static void check_resources(Checker *checker, DxilResourceClass resource_class) {
    uint32_t count = checker->program->resources[resource_class].count;
    for (uint32_t i = 0; i < count; i++)
        check_resource(checker, &checker->program->resources[resource_class].items[i]);
    if (count < 2)
        return;
    const DxilResource **sorted = NEW_ARRAY(&checker->job->scratch, const DxilResource *, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = &checker->program->resources[resource_class].items[i];
    qsort(sorted, count, sizeof(DxilResource *), compare_registers);
    for (uint32_t i = 1; i < count; i++) {
        const DxilResource *last = sorted[i - 1], *next = sorted[i];
        checker->loc = next->loc;
        dxil_require(checker,
                     next->first == DXIL_UNBOUND || last->space != next->space ||
                         dxil_last_register(last) < next->first,
                     "'%s' and '%s' both have register %c%u of space %u",
                     dxil_text(checker, last->name), dxil_text(checker, next->name),
                     dxil_register_letters[resource_class], next->first, next->space);
    }
}

void dxil_check_program(const DxilProgram *program, Str root_signature) {
    Checker *checker =
        &(Checker){.program = program, .module = program->module, .job = program->job};
    ArenaMark mark = arena_mark(&checker->job->scratch);
    Map patch_functions = {0};
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT; i++)
        check_resources(checker, (DxilResourceClass)i);
    for (uint32_t i = 0; i < program->entries.count; i++) {
        dxil_check_entry(checker, &program->entries.items[i]);
        if (program->entries.items[i].patch_function)
            map_put(&checker->job->scratch, &patch_functions,
                    program->entries.items[i].patch_function, i + 1);
    }
    for (uint32_t i = 0; i < program->usages.count; i++) {
        const DxilUsage *usage = &program->usages.items[i];
        Ordinal hull = map_get(&patch_functions, usage->function);
        dxil_check_function(checker, bc_symbol(checker->module, usage->function),
                            hull ? &vec_nth(&program->entries, hull) : usage->entry);
    }
    if (root_signature.length > 0 && program->stage != STAGE_LIBRARY)
        dxil_check_root_signature(checker->job, root_signature,
                                  program->entries.items[0].root_signature_loc, program);
    arena_rewind(&checker->job->scratch, mark);
}

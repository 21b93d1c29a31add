// Checks a program's resources, and a container's parts; the other files do entry points and code.
#include "dxil/val/checks.h"

#include <stdlib.h>

bool dxil_require(Checker *c, bool condition, const char *format, ...) {
    if (condition || (format == c->last_format && c->loc == c->last_loc))
        return condition;
    Text message = {.arena = &c->job->arena};
    if (c->loc == 0 && c->function_name)
        text_format(&message, "in '%s': ", c->function_name + (c->function_name[0] == '\1'));
    va_list values;
    va_start(values, format);
    text_vformat(&message, format, values);
    va_end(values);
    job_error(c->job, c->loc, "%s", text_finish(&message).data);
    c->last_format = format;
    c->last_loc = c->loc;
    return false;
}

bool dxil_require_model(Checker *c, uint32_t model, const char *what) {
    return dxil_require(c, c->program->model >= model, "%s needs shader model 6.%u", what,
                        model - 60);
}

bool dxil_require_range(Checker *c, uint64_t value, uint32_t least, uint32_t most,
                        const char *what) {
    return dxil_require(c, value >= least && value <= most, "%s must be from %u to %u, and is %llu",
                        what, least, most, (unsigned long long)value);
}

static void check_resource(Checker *c, const DxilResource *resource) {
    enum { MAX_STRIDE = 2048, MAX_CONSTANT_BUFFER = 65536 };
    const DxilView *view = &resource->view;
    Stage stage = c->program->stage;
    c->loc = resource->loc;
    if (view->kind == DXIL_KIND_STRUCTURED_BUFFER) {
        dxil_require_range(c, view->size, 0, MAX_STRIDE,
                           "the size of a structured buffer's element");
        dxil_require(c, view->size % 4 == 0 || c->module->has_native_16_bit,
                     "the size of a structured buffer's element must be a multiple of 4");
    }
    if (view->kind == DXIL_KIND_CBUFFER)
        dxil_require_range(c, view->size, 0, MAX_CONSTANT_BUFFER, "the size of a constant buffer");
    if (view->resource_class == DXIL_UAV && dxil_is_multisampled(view->kind))
        dxil_require_model(c, 67, "a writable multisampled texture");
    dxil_require(c, view->lanes <= 4, "a texel must fit in four 32-bit values");
    dxil_require(
        c, !(view->flags & DXIL_RESOURCE_ORDERED) || stage == STAGE_PIXEL || stage == STAGE_LIBRARY,
        "a rasteriser-ordered resource is for pixel shaders alone");
    dxil_require(c, !(view->flags & DXIL_RESOURCE_COUNTER && view->flags & DXIL_RESOURCE_COHERENT),
                 "a buffer with a counter cannot be 'globallycoherent'");
    dxil_require(c,
                 resource->first == DXIL_UNBOUND ? stage == STAGE_LIBRARY
                                                 : dxil_last_register(resource) >= resource->first,
                 "the registers of '%s' are out of range", dxil_text(c, resource->name));
}

static int compare_registers(const void *left, const void *right) {
    const DxilResource *a = left, *b = right;
    if (a->space != b->space)
        return a->space < b->space ? -1 : 1;
    return a->first != b->first ? (a->first < b->first ? -1 : 1)
                                : (a->loc > b->loc) - (a->loc < b->loc);
}

static void check_resources(Checker *c, DxilResourceClass resource_class) {
    uint32_t count = c->program->resources[resource_class].count;
    for (uint32_t i = 0; i < count; i++)
        check_resource(c, &c->program->resources[resource_class].items[i]);
    if (count < 2)
        return;
    DxilResource *sorted =
        COPY_ARRAY(&c->job->scratch, c->program->resources[resource_class].items, count);
    qsort(sorted, count, sizeof *sorted, compare_registers);
    for (const DxilResource *next = sorted + 1; next < sorted + count; next++) {
        c->loc = next->loc;
        dxil_require(c,
                     next->first == DXIL_UNBOUND || next[-1].space != next->space ||
                         dxil_last_register(&next[-1]) < next->first,
                     "'%s' and '%s' both have register %c%u of space %u",
                     dxil_text(c, next[-1].name), dxil_text(c, next->name),
                     dxil_register_letters[resource_class], next->first, next->space);
    }
}

void dxil_check_program(const DxilProgram *program, Str root_signature) {
    Checker checker = {.program = program, .module = program->module, .job = program->job},
            *c = &checker;
    ArenaMark mark = arena_mark(&c->job->scratch);
    Map patch_functions = {0};
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT; i++)
        check_resources(c, (DxilResourceClass)i);
    for (uint32_t i = 0; i < program->entries.count; i++) {
        dxil_check_entry(c, &program->entries.items[i]);
        if (program->entries.items[i].patch_function)
            map_put(&c->job->scratch, &patch_functions, program->entries.items[i].patch_function,
                    i + 1);
    }
    for (uint32_t i = 0; i < program->usages.count; i++) {
        const DxilUsage *usage = &program->usages.items[i];
        uint32_t hull = map_get(&patch_functions, usage->function);
        dxil_check_function(c, bc_symbol(c->module, usage->function),
                            hull ? &program->entries.items[hull - 1] : usage->entry);
    }
    if (root_signature.length > 0 && program->stage != STAGE_LIBRARY)
        dxil_check_root_signature(c->job, root_signature,
                                  program->entries.items[0].root_signature_loc, program);
    arena_rewind(&c->job->scratch, mark);
}

// Containers

static void check_declarations(Checker *c) {
    BcModule *module = c->module;
    Map checked = {0};
    for (uint32_t i = 0; i < c->program->usages.count; i++) {
        const Words *code = &bc_symbol(module, c->program->usages.items[i].function)->code;
        for (uint32_t j = 0; j < code->count; j++) {
            DxilOp op = dxil_op_of(module, code->items[j]);
            BcValue callee = bc_operand(module, code->items[j], 0);
            if (op == DXIL_NO_OP || map_get(&checked, (uint64_t)callee << 32 | op))
                continue;
            map_put(&c->job->arena, &checked, (uint64_t)callee << 32 | op, true);
            const BcType *overload = dxil_overload_of(module, code->items[j]),
                         *type = bc_info(module, callee)->type->element;
            Atom name = bc_symbol(module, callee)->name;
            dxil_require(c,
                         dxil_has_overload(op, overload) &&
                             name == dxil_function_name(module, op, overload) &&
                             type == dxil_function_type(module, op, overload),
                         "'%s' is not the function for the operation %s", dxil_text(c, name),
                         dxil_operation(op)->name);
        }
    }
}

// The order of a signature's rows that tie depends on the compiler's C++ library.
static bool has_same_rows(Str part, Str expected) {
    enum { ROWS_AT = 8, ROW_SIZE = 32 };
    size_t names_at = ROWS_AT + (size_t)ROW_SIZE * dxil_word_at(expected.data);
    if (part.length != expected.length || memcmp(part.data, expected.data, ROWS_AT) != 0 ||
        memcmp(part.data + names_at, expected.data + names_at, part.length - names_at) != 0)
        return false;
    for (size_t row = ROWS_AT; row < names_at; row += ROW_SIZE) {
        size_t other = ROWS_AT;
        while (other < names_at && memcmp(part.data + other, expected.data + row, ROW_SIZE) != 0)
            other += ROW_SIZE;
        if (other == names_at)
            return false;
    }
    return true;
}

static void check_parts(Checker *c, const DxilParts *parts) {
    static const char free_parts[] = "DXIL RTS0 STAT HASH ILDB ILDN PRIV SRCI PDBI VERS RDEF ";
    DxilParts expected = {0};
    dxil_describe(c->program, &expected);
    for (uint32_t i = 0; i < expected.count; i++) {
        const DxilPart *want = &expected.items[i], *part = dxil_find_part(parts, want->tag);
        bool may_lack = want->data.length == 8 && dxil_word_at(want->data.data) == 0;
        c->last_format = NULL;
        if (dxil_require(c, part || may_lack, "the %s part is missing", want->tag) && part)
            dxil_require(c,
                         (strcmp(want->tag + 1, "SG1") == 0 ? has_same_rows
                                                            : str_equal)(part->data, want->data),
                         "the %s part does not match the module", want->tag);
    }
    for (uint32_t i = 0; i < parts->count && c->job->error_count == 0; i++) {
        const DxilPart *part = &parts->items[i];
        const char *known = strstr(free_parts, part->tag);
        dxil_require(c,
                     dxil_find_part(&expected, part->tag) ||
                         (known && strlen(part->tag) == 4 && known[4] == ' '),
                     "part %u is of a kind that does not belong here", i);
        dxil_require(c, dxil_find_part(parts, part->tag) == part, "part %u repeats an earlier one",
                     i);
    }
}

void dxil_check_container(Job *job, const DxilParts *parts, Str container, DxilProgram *program) {
    static const uint8_t unsigned_digest[DXIL_DIGEST_SIZE] = {0};
    Checker checker = {.program = program, .module = program ? program->module : NULL, .job = job},
            *c = &checker;
    const DxilPart *root_signature = dxil_find_part(parts, "RTS0");

    dxil_require(c,
                 dxil_is_signed(container) ||
                     memcmp(container.data + 4, unsigned_digest, DXIL_DIGEST_SIZE) == 0,
                 "the container was changed after it was signed");
    if (!program) {
        if (dxil_require(c, root_signature != NULL, "the container has no DXIL part"))
            dxil_check_root_signature(job, root_signature->data, 0, NULL);
        return;
    }
    uint32_t version = dxil_word_in(dxil_find_part(parts, "DXIL")->data, 0);
    dxil_require(c, version == dxil_program_version(program),
                 "the program's header does not match its shader model");
    dxil_require(c, program->validator != 0,
                 "this library is for offline linking, and cannot be validated");
    dxil_require(c,
                 program->validator <= DXIL_NEWEST_VALIDATOR && program->model <= DXIL_NEWEST_MODEL,
                 "checking this shader model or validator version is not implemented");
    dxil_require(c, program->dxil_version == program->model - 50,
                 "the DXIL version does not match the shader model");
    if (job->error_count == 0)
        check_declarations(c);
    if (job->error_count > 0)
        return;
    uint64_t flags = dxil_find_usage(program);
    dxil_require(c, flags == program->flags,
                 "the shader flags are 0x%llx, and the code needs 0x%llx",
                 (unsigned long long)program->flags, (unsigned long long)flags);
    dxil_check_program(program, root_signature ? root_signature->data : STR(""));
    check_parts(c, parts);
}

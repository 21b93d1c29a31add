// Checks that a container agrees with itself: its parts, flags and declarations with its code.
#include "dxil/val/checks.h"

static void check_declarations(Checker *checker) {
    BcModule *module = checker->module;
    Map checked = {0};
    for (uint32_t i = 0; i < checker->program->usages.count; i++) {
        const Words *code = &bc_symbol(module, checker->program->usages.items[i].function)->code;
        for (uint32_t j = 0; j < code->count; j++) {
            DxilOp op = dxil_op_of(module, code->items[j]);
            BcValue callee = bc_operand(module, code->items[j], 0);
            if (op == DXIL_NO_OP || map_get(&checked, (uint64_t)callee << 32 | op))
                continue;
            map_put(&checker->job->arena, &checked, (uint64_t)callee << 32 | op, true);
            const BcType *overload = dxil_overload_of(module, code->items[j]),
                         *type = bc_info(module, callee)->type->element;
            Atom name = bc_symbol(module, callee)->name;
            dxil_require(checker,
                         dxil_has_overload(op, overload) &&
                             name == dxil_function_name(module, op, overload) &&
                             type == dxil_function_type(module, op, overload),
                         "'%s' is not the function for the operation %s", dxil_text(checker, name),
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

static void check_parts(Checker *checker, const DxilParts *parts) {
    static const char free_parts[] = "DXIL RTS0 STAT HASH ILDB ILDN PRIV SRCI PDBI VERS RDEF ";
    DxilParts expected = {0};
    dxil_describe(checker->program, &expected);
    for (uint32_t i = 0; i < expected.count; i++) {
        const DxilPart *want = &expected.items[i], *part = dxil_find_part(parts, want->tag);
        bool may_lack = want->data.length == 8 && dxil_word_at(want->data.data) == 0;
        checker->last_format = NULL;
        bool is_signature = strcmp(want->tag + 1, "SG1") == 0;
        if (dxil_require(checker, part || may_lack, "the %s part is missing", want->tag) && part)
            dxil_require(checker,
                         str_equal(part->data, want->data) ||
                             (is_signature && has_same_rows(part->data, want->data)),
                         "the %s part does not match the module", want->tag);
    }
    for (uint32_t i = 0; i < parts->count && checker->job->error_count == 0; i++) {
        const DxilPart *part = &parts->items[i];
        const char *known = strstr(free_parts, part->tag);
        dxil_require(checker,
                     dxil_find_part(&expected, part->tag) ||
                         (known && strlen(part->tag) == 4 && known[4] == ' '),
                     "part %u is of a kind that does not belong here", i);
        dxil_require(checker, dxil_find_part(parts, part->tag) == part,
                     "part %u repeats an earlier one", i);
    }
}

void dxil_check_container(Job *job, const DxilParts *parts, Str container, DxilProgram *program) {
    static const uint8_t unsigned_digest[DXIL_DIGEST_SIZE] = {0};
    Checker *checker =
        &(Checker){.program = program, .module = program ? program->module : NULL, .job = job};
    const DxilPart *root_signature = dxil_find_part(parts, "RTS0");

    dxil_require(checker,
                 dxil_is_signed(container) ||
                     memcmp(container.data + 4, unsigned_digest, DXIL_DIGEST_SIZE) == 0,
                 "the container was changed after it was signed");
    if (!program) {
        if (dxil_require(checker, root_signature != NULL, "the container has no DXIL part"))
            dxil_check_root_signature(job, root_signature->data, 0, NULL);
        return;
    }
    uint32_t version = dxil_word_in(dxil_find_part(parts, "DXIL")->data, 0);
    dxil_require(checker, version == dxil_version_word(program->stage, program->model),
                 "the program's header does not match its shader model");
    dxil_require(checker, program->validator != 0,
                 "this library is for offline linking, and cannot be validated");
    dxil_require(checker,
                 program->validator <= DXIL_NEWEST_VALIDATOR && program->model <= DXIL_NEWEST_MODEL,
                 "checking this shader model or validator version is not implemented");
    dxil_require(checker, program->dxil_version == program->model - 50,
                 "the DXIL version does not match the shader model");
    if (job->error_count == 0)
        check_declarations(checker);
    if (job->error_count > 0)
        return;
    uint64_t flags = dxil_find_usage(program);
    dxil_require(checker, flags == program->flags,
                 "the shader flags are 0x%llx, and the code needs 0x%llx",
                 (unsigned long long)program->flags, (unsigned long long)flags);
    dxil_check_program(program, root_signature ? root_signature->data : STR(""));
    check_parts(checker, parts);
}

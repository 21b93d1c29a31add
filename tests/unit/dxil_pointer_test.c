// The DXIL checks refuse a constant address that names a member of an empty struct.
#include "check.h"
#include "dxil/val/val.h"

static void test_member_of_empty_struct(Job *job) {
    BcModule *module = bc_new_module(job, false);
    const BcType *word = bc_simple_type(module, BC_TYPE_INTEGER, 32);
    const BcType *nothing = bc_simple_type(module, BC_TYPE_VOID, 0);
    const BcType *empty = bc_struct_type(module, STR("Empty"), NULL, 0);
    BcValue variable = bc_new_symbol(module, 0, empty, BC_SPACE_DEFAULT)->value;
    BcValue zero = bc_constant(module, word, 0), member = bc_constant(module, word, 1 << 30);
    BcValue address =
        bc_constant_of(module, BC_CONSTANT_GEP, bc_pointer_type(module, word, BC_SPACE_DEFAULT), 0,
                       BC_LIST(variable, zero, member, zero));

    BcSymbol *function =
        bc_new_symbol(module, 0, bc_function_type(module, nothing, NULL, 0), BC_SPACE_DEFAULT);
    BcValue code[3];
    code[0] = bc_new_value(module, BC_LABEL, bc_simple_type(module, BC_TYPE_LABEL, 0), NULL, 0);
    code[1] = bc_new_value(module, BC_LOAD, word, &address, 1);
    code[2] = bc_new_value(module, BC_RETURN, nothing, NULL, 0);
    function->code = (Words){.items = code, .count = COUNT_OF(code)};

    DxilProgram program = {.job = job, .module = module, .stage = STAGE_LIBRARY, .model = 63};
    dxil_find_usage(&program);
    dxil_check_program(&program, STR(""));
    CHECK(job->diagnostics.count == 1 &&
          strstr(job->diagnostics.items[0].message, "out of bounds"));
}

int main(void) {
    check_in_job(test_member_of_empty_struct);
    return check_status();
}

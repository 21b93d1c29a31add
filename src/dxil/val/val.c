#include "dxil/val/val.h"
void dxil_check_program(const DxilProgram *program, Str root_signature) {
    (void)program;
    (void)root_signature;
}

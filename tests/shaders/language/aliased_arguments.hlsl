// Arguments are copied in and out, and a warning says where dxc's SPIR-V would not.
#define RESULT uint
#include "../results.hlsli"
static uint global = 1;

void add(inout uint a, inout uint b) { a += 1; b += 10; }
uint set_and_read(inout uint value) { value = 9; return global; }

[numthreads(1, 1, 1)]
void main() {
    uint x = 0;
    add(x, x);                   //! spirv: warning: passes both arguments by reference
    put(x);
    put(set_and_read(global));   //! spirv: warning: passes this global by reference
    put(global);
}
//! expect u0 = 10 1 9

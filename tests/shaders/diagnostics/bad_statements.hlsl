// Misplaced jumps, repeated cases and repeated names.

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    int twice;
    float twice; //! error: twice
    break; //! error: break
    switch (id) {
    case 1: break;
    case 1: break; //! error: case
    }
}

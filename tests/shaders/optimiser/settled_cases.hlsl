// For DXIL, a case settles a switch on the same value, unless other values lead there too.
//! omits spare
//! buffer t1 = 0 1 2 3
//! buffer t2 = 0
//! dispatch 4 1 1
//! expect u0 = 10 11 12 13
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);
StructuredBuffer<int> spare : register(t2);

int pick(int mode, int otherwise) {
    switch (mode) {
    case 0: return 10;
    case 1: return 11;
    case 2: return 12;
    default: return otherwise;
    }
}

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    int mode = inputs[id];
    switch (mode) {
    case 0:
        results[id] = mode == 0 ? 10 : 0;
        switch (mode) {
        case 0: break;
        default: results[id] = spare[0];
        }
        break;
    case 1:
        results[id] = 0;
    case 2:
        results[id] = pick(mode, 0);
        break;
    default:
        results[id] = pick(mode, 13);
    }
}

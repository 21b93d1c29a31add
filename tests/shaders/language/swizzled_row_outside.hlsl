// dxc overlooks a row outside its matrix if it is swizzled, so that is only a warning.
//! expect u0 = 2
RWStructuredBuffer<int> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int3x3 twos = 2;
    results[0] = twos[3].y;   //! warning: the index 3 is outside 'int3x3'
}

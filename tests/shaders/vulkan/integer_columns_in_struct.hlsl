// A column-major matrix of integers is read in columns, with a warning that dxc reads rows.
//! buffer b1 = 1 3 _ _  2 4 _ _
//! expect u0 = 2
struct Constants { int2x2 given; };
RWStructuredBuffer<int> results : register(u0);
ConstantBuffer<Constants> constants : register(b1);

[numthreads(1, 1, 1)]
void main() {
    results[0] = constants.given._12; //! spirv: warning: in rows
}

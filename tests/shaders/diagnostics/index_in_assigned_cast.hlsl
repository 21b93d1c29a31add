// The part that an assignment through a regrouping cast changes must be known.
RWStructuredBuffer<int4> results : register(u0);

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
    ((int[4])results[0])[index] = 1;   //! error: needs a constant index
}

// A constant member that is declared must also be defined.
struct Table {
    static const float weights[2]; //! error: never given a value
};
RWStructuredBuffer<float> results : register(u0);

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
    results[0] = Table::weights[index];
}

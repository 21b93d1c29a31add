// What both arms end with is done once, after them.
//! spirv: omits Sqrt[\s\S]*Sqrt
//! dxil: omits call .*Store[\s\S]*call .*Store[\s\S]*call .*Store
//! buffer t1 = float 0 1 16 25
//! expect u0 = float 12 15 17 50
//! dispatch 2 1 1
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float root;
    if (inputs[id] == 0) {
        root = sqrt(inputs[2]) * 3;
        results[2 + id] = inputs[2] + 1;
    } else {
        root = sqrt(inputs[3]) * 3;
        results[2 + id] = inputs[3] * 2;
    }
    results[id] = root;
}

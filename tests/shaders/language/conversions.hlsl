// Floats truncate toward zero, anything but zero is true, and a scalar fills a vector.
//! buffer t1 = float -2.75 0.5 3e9
//! expect u0 = -2 1 0 uint 3000000000 int 2 -6
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    results[0] = int(inputs[0]);
    results[1] = bool(inputs[1]);
    results[2] = bool(int(inputs[1]));
    results[3] = uint(inputs[2]);
    results[4] = true + bool(inputs[0]);
    int3 filled = (int3)inputs[0];
    results[5] = filled.x + filled.y + filled.z;
}

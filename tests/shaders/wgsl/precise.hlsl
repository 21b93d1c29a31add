// Fused or reordered, each of these gives another value.
//! flags -enable-16bit-types
//! buffer t1 = float 16777216 1 1.000244140625 -1.00048828125 2048
//! expect u0 = float 0 0 0 0 0 0 0
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float large = inputs[0], one = inputs[1], root = inputs[2], square = inputs[3];
    precise float lost = (large + one) - large;
    precise float rounded = root * root + square;
    precise float2 lanes = (float2(large, -large) + float2(one, -one)) - float2(large, -large);
    precise float2x2 grid = ((float2x2)large + (float2x2)one) - (float2x2)large;
    precise half narrow = ((half)inputs[4] + (half)one) - (half)inputs[4];
    precise float summed = mad(one, large, one) - large;
    results[0] = lost;
    results[1] = rounded;
    results[2] = lanes.x;
    results[3] = lanes.y;
    results[4] = grid._21;
    results[5] = narrow;
    results[6] = summed;
}

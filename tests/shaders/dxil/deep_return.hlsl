// A return from three loops leaves them one at a time, by a flag.
//! buffer t1 = 4 29 1000
//! expect u0 = 131 7
//! lists phi i1
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);

uint find(uint side, uint wanted) {
    for (uint z = 0; z < side; z++)
        for (uint y = 0; y < side; y++)
            for (uint x = 0; x < side; x++)
                if ((z * side + y) * side + x == wanted)
                    return 100 * z + 10 * y + x;
    return 7;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = find(inputs[0], inputs[1]);
    results[1] = find(inputs[0], inputs[2]);
}

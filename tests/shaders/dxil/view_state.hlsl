// Which outputs depend on the view, and on each input: through a loop, a branch and memory.
// The words are the counts of inputs and outputs, then masks of outputs: the view's, each input's.
//! compile vs_6_1 looped
//! compile vs_6_1 branched
//! compile vs_6_1 stored
//! compile vs_6_1 in_lanes
//! lists \[i32 3, i32 3, i32 1, i32 1, i32 2, i32 3\]
//! lists \[i32 3, i32 3, i32 2, i32 3, i32 2, i32 4\]
//! lists \[i32 3, i32 3, i32 4, i32 1, i32 2, i32 0\]
//! lists \[i32 3, i32 3, i32 2, i32 4, i32 0, i32 1\]
cbuffer Views { float shifts[8]; uint pick; };

float3 looped(float3 given : GIVEN, uint view : SV_ViewID) : FOUND {
    float3 sum = 0;
    [loop] for (uint i = 0; i < given.z; i++)
        sum.xy += float2(given.x + shifts[2 * i + view], given.y);
    return sum;
}

float3 branched(float3 given : GIVEN, uint view : SV_ViewID) : FOUND {
    float3 found = float3(0, 0, given.z);
    [branch] if (given.x > 0) {
        found.x = shifts[0];
        [branch] if (given.y > view)
            found.y = shifts[1];
    }
    return found;
}

float3 stored(float3 given : GIVEN, uint view : SV_ViewID) : FOUND {
    float first[4] = {1, 2, 3, 4}, second[4] = first, third[4] = first;
    first[pick] = given.x;
    second[pick] = given.y;
    third[pick] = view;
    return float3(first[pick ^ 1], second[pick ^ 1], third[pick ^ 1]);
}

float3 in_lanes(float3 given : GIVEN, uint view : SV_ViewID) : FOUND {
    float3 table[4] = (float3[4])1;
    table[pick] = float3(given.z, view, given.x);
    return table[pick ^ 1];
}

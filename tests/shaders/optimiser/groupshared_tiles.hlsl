// A groupshared array of arrays has one dimension, unless code takes a whole row of it.
//! spirv: lists %tile = OpVariable %_ptr_Workgroup__arr_int_uint_12
//! spirv: lists %cube = OpVariable %_ptr_Workgroup__arr_Cell_uint_12
//! spirv: lists %rows = OpVariable %_ptr_Workgroup__arr__arr_int
//! buffer t1 = 1 2 -1 3
//! expect u0 = 12 23 1 3 10 20 12 112 5 7 8 9
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

struct Cell { int marks[2][2]; int count; };
groupshared int tile[3][4], rows[2][2];
groupshared Cell cube[2][3][2];

[numthreads(4, 3, 1)]
void main(int2 thread : SV_GroupThreadID) {
    tile[thread.y][thread.x] = 10 * thread.y + thread.x;
    cube[thread.x / 2][thread.y][thread.x % 2].count = 100 * (thread.x % 2) + 10 * (thread.x / 2) + thread.y;
    GroupMemoryBarrierWithGroupSync();
    if (any(thread))
        return;

    int2 centre = int2(inputs[1], inputs[0]), below = centre + int2(1, 1), above = centre + int2(-1, -1);
    results[0] = tile[centre.y][centre.x];
    results[1] = tile[below.y][below.x];
    results[2] = tile[above.y][above.x];
    // What varies is out of range until its constant is added.
    results[3] = tile[inputs[2] + 1][3];
    results[4] = tile[1][inputs[2] + 1];
    results[5] = tile[inputs[3] - 1][uint(inputs[3]) - 3];

    results[6] = cube[centre.y][centre.x][0].count;
    results[7] = cube[1][below.y][above.x].count;
    cube[1][centre.x][centre.y].marks[centre.y][above.y] = 5;
    results[8] = cube[1][2][1].marks[1][0];
    InterlockedAdd(tile[above.y][below.x], 4);
    results[9] = tile[0][3];

    int pair[2] = {8, 9};
    rows[centre.y] = pair;
    results[10] = rows[1][above.y];
    results[11] = rows[centre.y][1];
}

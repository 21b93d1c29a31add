// Conway's Life. A buffer starts as zeros, and keeps its contents from frame to
// frame. This one holds two generations: the last is read, and the next written.
RWTexture2D<float4> image : register(u0);
RWStructuredBuffer<float> cells : register(u1); // 1 is alive; the dead fade.

cbuffer Scene : register(b2) {
    uint2 resolution;
    uint2 mouse; // It sows new cells.
    uint frame;
};

static const uint CELL_SIZE = 6, FRAMES_EACH = 4;

uint index_of(int2 cell, uint generation) {
    uint2 grid = resolution / CELL_SIZE + 1;
    uint2 wrapped = uint2(cell + grid) % grid;
    return 2 * (wrapped.y * grid.x + wrapped.x) + generation % 2;
}

bool is_lucky(uint2 cell, uint generation) {
    uint bits = cell.x * 73856093u ^ cell.y * 19349663u ^ generation * 83492791u;
    bits = (bits ^ bits >> 15) * 2246822519u;
    return (bits >> 16) % 3 == 0;
}

float next_state(int2 cell, uint generation) {
    if (generation == 0 || distance(cell, mouse / CELL_SIZE) < 2)
        return is_lucky(cell, generation);
    uint alive = 0; // of the cell and its eight neighbours
    for (int i = 0; i < 9; i++)
        alive += cells[index_of(cell + int2(i % 3, i / 3) - 1, generation - 1)] == 1;
    float last = cells[index_of(cell, generation - 1)];
    return alive == 3 || (alive == 4 && last == 1) ? 1 : 0.8 * last;
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    if (any(pixel >= resolution))
        return;
    uint2 cell = pixel / CELL_SIZE;
    uint generation = frame / FRAMES_EACH;
    float state = next_state(cell, generation);
    bool2 is_edge = pixel % CELL_SIZE == 0;
    if (all(is_edge))
        cells[index_of(cell, generation)] = state;

    float3 colour = state == 1 ? float3(1, 0.85, 0.55) : state * float3(0.7, 0.25, 0.1);
    image[pixel] = float4(any(is_edge) ? 0.04 : colour + 0.06, 1);
}

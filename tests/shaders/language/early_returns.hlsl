// A return leaves a switch inside two loops, and a continue crosses the switch.
//! expect u0 = 0 11 -1 13
RWStructuredBuffer<int> results : register(u0);
int find(int wanted) {
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 4; column++) {
            switch (column) {
            case 2: continue;
            default:
                if (column == wanted && row == column % 2)
                    return row * 10 + column;
            }
        }
    }
    return -1;
}

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    results[id] = find(id);
}

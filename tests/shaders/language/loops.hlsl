// Continue runs the step or the condition, and break leaves only the inner loop.
//! buffer t1 = 6
//! expect u0 = 9 6 15
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    int odd = 0, turns = 0, pairs = 0;
    [loop] for (int i = 0; i < inputs[0]; i++) {
        if (i % 2 == 0)
            continue;
        odd += i;
    }
    do {
        if (++turns > 2)
            continue;
    } while (turns < inputs[0]);
    [unroll] for (int row = 0; row < 6; row++) {
        for (int column = 0;; column++) {
            if (column == row)
                break;
            pairs++;
        }
    }
    results[0] = odd;
    results[1] = turns;
    results[2] = pairs;
}

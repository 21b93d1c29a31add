// A copy of an array reads its original only for as long as that does not change.
//! buffer t1 = 0 1 2 3
#define RESULT int
#include "../results.hlsli"
StructuredBuffer<int> at : register(t1);

int pick(int values[4], int index) {
    return values[index];
}

[numthreads(1, 1, 1)]
void main() {
    int values[4];
    [loop] for (int i = 0; i < 4; i++)
        values[at[i]] = 10 + i;
    put(pick(values, at[2]));                //! expect u0 = 12,
    int before[4] = values;
    values[at[1]] = 50;
    put(before[at[1]]);                      //! 11,
    int outside[4] = values;
    [loop] for (int j = 0; j < 2; j++) {
        put(outside[at[0]]);                 //! 10 10,
        values[at[0]] += 100;
    }
    [loop] for (int k = 0; k < 2; k++) {
        put(pick(values, at[0]));            //! 210 211,
        values[at[0]]++;
    }

    int table[4] = (int[4])0;
    table[1] = 5;
    table[3] = 6;
    table[1] = 7;
    put(table[at[1]] + table[at[2]]);        //! 7,
    int changed[2];
    changed[0] = changed[1] = 1;
    put(changed[at[0]]);                     //! 1,
    changed[0] = 2;
    put(changed[at[0]]);                     //! 2
}

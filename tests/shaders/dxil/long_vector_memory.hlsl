// Long vectors in each kind of memory, with indices that are known only at run time.
//! compile cs_6_9 main
//! buffer t1 = 1 300 2
//! buffer u2 = 7  1 2 3 4 5  0 9 0 9 0  float 0.5 1.5 2.5 3.5 4.5
//! expect u2 = 7  2 4 -1 8 10  1 0 1 0 1  float 1 3 5 7 9
//! lists dx.op.rawBufferVectorLoad.v5i32
//! lists dx.op.rawBufferVectorStore.v5f32
//! lists alloca <1024 x i32>
//! lists addrspace\(3\) global \[2 x <5 x i32>\]
#define RESULT int
#include "../results.hlsli"
typedef vector<int, 5> Ints;
struct Record {
    int before;
    Ints numbers;
    vector<bool, 5> flags;
    vector<min16float, 5> small;
};
StructuredBuffer<int> inputs : register(t1);
RWStructuredBuffer<Record> records : register(u2);
groupshared Ints rows[2];
groupshared Record copy;
static Ints total = 100;

void add_to(inout Ints sum, Ints more) {
    sum += more;
}

[numthreads(1, 1, 1)]
void main() {
    int one = inputs[0], far = inputs[1], two = inputs[2];
    //! expect u0 =,
    vector<int, 1024> longest = one;
    longest[far] = 5;
    longest[1000] = 6;
    longest *= 2;
    put_all(int3(longest[300], longest[far + 700], longest[1023])); //! 10 12 2,

    uint status;
    copy = records.Load(0, status);
    put(CheckAccessFullyMapped(status)); //! 1,
    rows[one] = copy.numbers;
    rows[0] = 0;
    rows[0][two] = 3;
    InterlockedAdd(rows[one][4], 10);
    for (int i = 0; i < two; i++)
        add_to(total, rows[i]);
    put_all(total);       //! 101 102 106 104 115,
    put(copy.flags[one]); //! 1,

    Record locals[2] = {copy, copy};
    locals[one].flags = !locals[0].flags;
    locals[one].numbers *= 2;
    locals[one].small *= 2;
    records[0] = locals[two - 1];
    records[0].numbers[two] = -1;
    put((copy.numbers + 1)[two]); //! 4
}

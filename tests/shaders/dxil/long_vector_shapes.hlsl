// Long vectors are put together, cut short, and converted to and from other types.
//! compile cs_6_9 main
//! buffer t1 = 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
//! lists shufflevector <5 x i32> %\d+, <5 x i32> %\d+, <10 x i32>
//! lists shufflevector <16 x i32> %\d+, <16 x i32> undef, <7 x i32>
#define RESULT int
#include "../results.hlsli"
ByteAddressBuffer inputs : register(t1);
struct Halves {
    vector<float, 5> first;
    int rest[3];
};
static const vector<int, 5> table[2] = {1, 2, 3, 4, 5, int2(6, 7), int3(8, 9, 10)};

[numthreads(1, 1, 1)]
void main() {
    vector<int, 16> all = inputs.Load<vector<int, 16> >(0);
    vector<int, 5> a = inputs.Load<vector<int, 5> >(0), b = inputs.Load<vector<int, 5> >(40);
    //! expect u0 =,
    put_all(vector<int, 10>(b, a) + 1);            //! 12 13 14 15 16 2 3 4 5 6,
    put_all(vector<int, 13>(0, b, int2(8, 9), a) * 2); //! 0 22 24 26 28 30 16 18 2 4 6 8 10,
    put_all((vector<int, 7>)all * 2);              //! 2 4 6 8 10 12 14,
    put_all((int3)b);                              //! 11 12 13,
    put((int)b);                                   //! 11,
    put_all((vector<int, 6>)b[1] + 1);             //! 13 13 13 13 13 13,
    int4x4 square = (int4x4)all;
    put_all(square[2]);                            //! 9 10 11 12,
    put_all((vector<int, 6>)(int2x3)square);       //! 1 2 3 5 6 7,
    Halves halves = (Halves)all;
    put_all(halves.first);                         //! 1 2 3 4 5,
    put(halves.rest[2]);                           //! 8,
    put_all((vector<int, 7>)halves);               //! 1 2 3 4 5 6 7,
    put_all(table[a[0]] + table[0]);               //! 7 9 11 13 15,
    (int2)a = int2(-1, -2);
    put_all(a);                                    //! -1 -2 3 4 5,
    (vector<int, 5>)all = b;
    put_all((vector<int, 6>)all);                  //! 11 12 13 14 15 6,
    put(sizeof(vector<double, 1024>));             //! 8192
}

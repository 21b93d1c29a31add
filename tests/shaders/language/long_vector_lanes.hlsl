// A long vector that is only copied or taken apart needs none in the target.
//! compile cs_6_9 main
//! buffer t1 = 1 2 3 4 5 6
//! expect u0 = 2  1 2 3 4 5 6
RWByteAddressBuffer results : register(u0);
ByteAddressBuffer inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    results.Store(0, inputs.Load<vector<int, 6> >(0)[1]);
    results.Store(4, inputs.Load<vector<int, 6> >(0));
}

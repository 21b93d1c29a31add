// From model 6.9, an operation on a short vector of 16 or 64 bits is one instruction.
//! compile cs_6_9 main
//! flags -enable-16bit-types
//! buffer t1 = half 1 2 3 4 int64 5 6 7
//! expect u0 = half 5 8 9 8 int64 0 48 56 int 5
//! lists fmul fast <4 x half>
//! lists rawBufferVectorLoad.v3i64
//! lists shl <3 x i64>
ByteAddressBuffer inputs : register(t1);
RWByteAddressBuffer results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    half4 halves = inputs.Load<half4>(0);
    int64_t3 longs = inputs.Load<int64_t3>(8);
    results.Store(0, halves * (halves.wzyx + 1));
    results.Store(8, select(longs > 5, longs << 3, 0));
    results.Store(32, (int)longs.x);
}

// A call on values of minimum precision cannot be marked precise; the others still are.
//! flags -Gis
//! buffer u0 = 2 9 float 0.25 1.5
//! expect u0 = 3 5 float 0.5 1
//! omits \.[if]16\(.*dx\.precise
//! lists binary\.f32\(.*dx\.precise
RWByteAddressBuffer data : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint4 words = data.Load4(0);
    data.Store(0, (int)max((min16int)words.x, (min16int)3));
    data.Store(4, (uint)min((min16uint)words.y, (min16uint)5));
    data.Store<float>(8, max((min16float)asfloat(words.z), (min16float)0.5));
    data.Store<float>(12, min(asfloat(words.w), 1));
}

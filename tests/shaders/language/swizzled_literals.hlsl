// A literal takes any number of swizzles, which the lexer leaves attached to it.
//! expect u0 = float 3 1.5 2 7 10 0.25
RWStructuredBuffer<float> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = 3.xx.y;
    results[1] = 1.5f.rrr.bg.r;
    results[2] = 2..xxxx.w;
    results[3] = 7u.xx.yx[1];
    results[4] = 0xa.xx.y;
    results[5] = 0.25.xxx.z;
}

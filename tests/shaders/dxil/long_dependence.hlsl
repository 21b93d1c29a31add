// An output depends on an input that takes more iterations to reach it than are followed.
//! compile vs_6_0 main
//! lists \[3 x i32\] \[i32 1, i32 1, i32 1\]
float main(float x : X) : Y {
    float chain[40] = (float[40])0;
    [loop] for (int n = 0; n < 100; n++) {
        [unroll] for (int i = 0; i < 39; i++)
            chain[i] = chain[i + 1] + 1;
        chain[39] = x;
    }
    return chain[0];
}

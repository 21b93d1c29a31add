// An output depends on an input that takes many iterations to reach it.
//! compile vs_6_0 main
//! lists \[3 x i32\] \[i32 1, i32 1, i32 1\]
float main(float x : X) : Y {
    float a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0, j = 0;
    [loop] for (int n = 0; n < 100; n++) {
        a = b + 1; b = c + 1; c = d + 1; d = e + 1; e = f + 1;
        f = g + 1; g = h + 1; h = i + 1; i = j + 1; j = x;
    }
    return a;
}

// A function that stays one is held to the rules of the stage that calls it.
//! compile vs_6_0
[noinline] float slope(float x) {
    return ddx(x); //! error: cannot be used in a vertex shader
}

float4 main(float x : X) : SV_Position { return slope(x); }

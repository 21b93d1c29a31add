// A discard that survives is an error outside a pixel shader.
//! compile vs_6_0
float shade(float x, bool tests_alpha) {
    if (tests_alpha)
        clip(x); //! error: only a pixel shader can discard
    return x;
}

float4 main(float x : X) : SV_Position {
    return shade(x, false) + shade(x, true);
}

// Microsoft's validator refuses this in a library, whichever compiler wrote it.
//! compile lib_6_3
struct Point { float x : X; };
struct Factors { float edges[2] : SV_TessFactor; };

Factors patch(OutputPatch<Point, 1> points) { //! error: cannot read an OutputPatch
    return (Factors)points[0].x;
}

[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(1)] [patchconstantfunc("patch")]
Point main(InputPatch<Point, 1> points) { return points[0]; }

// In a library, [noinline] keeps a function of any plain types, and callers of an export call that
// very function. A static's initialiser gets a copy, since the export is what runs it.
//! compile lib_6_3
//! lists define float @"\\01\?weigh@@YAMM@Z"\(float[^)]*\) #
//! lists call float @"\\01\?weigh@@YAMM@Z"
//! lists define internal void @"\\01\?turn@@
//! omits define internal.*\?(weigh|leave)@
//! omits (?s)define float @"\\01\?weigh[^}]*call float @"\\01\?weigh
RWBuffer<float> sink;
float weight;

struct Ray { float3 direction; };

[noinline] export float weigh(float x) { return x * weight; }
static float base = weigh(2);

[noinline] Ray turn(Ray ray) {
    ray.direction = ray.direction.yzx * DispatchRaysIndex().x;
    return ray;
}

[noinline] void leave() { discard; }

[shader("raygeneration")] void start() {
    Ray ray = {sink[0], sink[1], base};
    sink[2] = weigh(turn(ray).direction.y);
}

[shader("pixel")] void paint() { leave(); }

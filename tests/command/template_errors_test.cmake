# An error in a template names the instances that led to it, and a failed call says why.
given(trail.hlsl "template <typename T> struct Inner { typename T::missing value; };
template <typename T> struct Outer { Inner<T> inner; };
struct Plain {};
[numthreads(1, 1, 1)] void main() { Outer<Plain> outer; }
")
umber(-T cs_6_0 trail.hlsl STATUS 1
  SAYS "trail.hlsl:1:.* error: .*trail.hlsl:2:.* note: .*Inner<Plain>.*trail.hlsl:4:.* note: .*Outer<Plain>")

given(why.hlsl "template <bool B> struct enable_if {};
template <> struct enable_if<true> { typedef int type; };
template <typename T> typename enable_if<sizeof(T) == 8>::type wide(T value) { return 1; }
int wide(int a, int b) { return 2; }
[numthreads(1, 1, 1)] void main() { wide(1.0f); }
")
umber(-T cs_6_0 why.hlsl STATUS 1 SAYS "why.hlsl:3:[0-9]+: note: this one does not apply: [^\n]*'type'")
umber(-T cs_6_0 why.hlsl STATUS 1 SAYS "why.hlsl:4:[0-9]+: note: this one does not apply: [^\n]*2")

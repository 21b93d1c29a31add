// A validator takes a module with no flags to promise that nothing aliases, so this has one.
//! compile cs_6_7 main
//! flags -res-may-alias
//! lists !{i32 0, i64 2, i32 4\b
RWBuffer<float> results;

[numthreads(1, 1, 1)]
void main() { results[0] = 1; }

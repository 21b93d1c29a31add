// A tbuffer and a TextureBuffer are read-only storage.
//! spirv: buffer t1 = 1 2 3
//! dxil: buffer t1 = 1 _*3  2 _*3  3
//! buffer t2 = 40
//! expect u0 = 43
RWStructuredBuffer<int> results : register(u0);
tbuffer Table : register(t1) { int entries[3]; };
struct Extra { int value; };
TextureBuffer<Extra> extra : register(t2);

[numthreads(1, 1, 1)]
void main() {
    results[0] = entries[2] + extra.value;
}

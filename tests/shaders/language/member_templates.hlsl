// Member templates, static data members and methods defined outside their struct.
//! expect u0 = float 2 2.5 12
RWStructuredBuffer<float> results : register(u0);
struct Box {
    float value;
    static const int sides = 6;
    template <typename T> T as() { return (T)value; }
    int edges();
};
int Box::edges() { return sides * 2; }

[numthreads(1, 1, 1)]
void main() {
    Box box = {2.5};
    results[0] = box.as<int>();
    results[1] = box.as<float>();
    results[2] = box.edges();
}

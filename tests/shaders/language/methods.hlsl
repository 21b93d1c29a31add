// Methods change their object, and a derived struct holds and hides its base.
//! expect u0 = 5 50 5 8
RWStructuredBuffer<int> results : register(u0);
struct Counter {
    int count;
    void add(int amount) { this.count += amount; }
    int read() { return count; }
    static int twice(int value) { return value * 2; }
};
struct Scaled : Counter {
    int scale;
    int read() { return Counter::read() * scale; }
};

[numthreads(1, 1, 1)]
void main() {
    Scaled scaled = {2, 10};
    scaled.add(3);
    results[0] = scaled.count;
    results[1] = scaled.read();
    Counter base = (Counter)scaled;
    results[2] = base.read();
    results[3] = Counter::twice(4);
}

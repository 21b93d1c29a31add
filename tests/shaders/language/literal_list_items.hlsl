// A vector of literals that fills fields of different types is converted for each on its own.
//! expect u0 = float 1 1.5 1 7
RWStructuredBuffer<float> results : register(u0);

struct Mixed {
    int whole;
    float real;
    bool flag;
    int count;
};

[numthreads(1, 1, 1)]
void main() {
    Mixed mixed = {1.5.xx, 7.xx};
    results[0] = mixed.whole;
    results[1] = mixed.real;
    results[2] = mixed.flag;
    results[3] = mixed.count;
}

// Cases fall through, a loop's values swap at once, and the names are WGSL's own.
//! buffer t1 = 0 1 2 3
//! expect u0 = 11 10 100 1100 21
RWStructuredBuffer<int> var : register(u0);
StructuredBuffer<int> vec4f : register(t1);

[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 4; i++) {
        int sum = 0;
        switch (vec4f[i]) {
        case 0:
            sum += 1;
        case 1:
            sum += 10;
            break;
        default:
            sum += 1000;
        case 2:
            sum += 100;
        }
        var[i] = sum;
    }
    int a = 1, b = 2;
    for (int turn = 0; turn < vec4f[3]; turn++) {
        int held = a;
        a = b;
        b = held;
    }
    var[4] = a * 10 + b;
}

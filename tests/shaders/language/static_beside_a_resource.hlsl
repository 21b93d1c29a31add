// A static's data starts as zero even in a struct that also holds a resource.
//! buffer t1 = 5 6
//! expect u0 = 5 6 2 0 0 5 1
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

struct Cursor {
    int position;
};

struct Reader : Cursor {
    StructuredBuffer<int> source;
    uint errors : 4;
    int next() { return source[position++]; }
};

static Reader readers[2];

[numthreads(1, 1, 1)]
void main() {
    readers[0].source = inputs;
    results[0] = readers[0].next();
    results[1] = readers[0].next();
    results[2] = readers[0].position;
    results[3] = readers[0].errors;
    results[4] = readers[1].position;

    static Reader local;
    local.source = inputs;
    results[5] = local.next();
    results[6] = local.position;
}

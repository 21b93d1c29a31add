// Statics are set in the order of their definitions, and each is zero until then.
//! buffer t1 = 5
//! expect u0 = 6 5 0 7
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

struct Declared {
    static int early;
};

int peek();

static int first = inputs[0];
int Declared::early = first + 1;
static int itself = itself + inputs[0];
static int peeked = peek();
static int table[2] = {inputs[0] + 1, inputs[0] + 2};

int read_table() {
    return table[inputs[0] & 1];
}

int peek() {
    return read_table();
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = Declared::early;
    results[1] = itself;
    results[2] = peeked;
    results[3] = peek();
}

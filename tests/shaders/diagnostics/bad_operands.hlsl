// Operators, outputs and redeclarations that have no sound meaning.
enum Mode { OFF, ON };
struct Pair { int operator+(int a, int b) { return a; } }; //! error: cannot take 3 operands
void fill(out float4 whole) { whole = 0; }
typedef int Endless[];
Endless endless(); //! error: cannot return 'int[]'
void again(int a = 1);
void again(int a = 2) {} //! error: already has a default

[numthreads(1, 1, 1)]
void main() {
    bool truth = true;
    truth += 1; //! error: cannot be applied
    Mode mode = OFF;
    mode += 1; //! error: cannot be applied
    float2 half_of_it;
    fill(half_of_it);        //! error: cannot be stored in 'float2'
    (int[0x7FFFFFFF])truth; //! error: passes the limit
}

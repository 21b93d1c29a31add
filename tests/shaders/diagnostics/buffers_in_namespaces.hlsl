// A plain name cannot choose between the cbuffers of two namespaces.
namespace a { cbuffer A { float x; } }
namespace b { cbuffer B { float x; } }

[numthreads(1, 1, 1)]
void main() {
    float y = x; //! error: two namespaces
}

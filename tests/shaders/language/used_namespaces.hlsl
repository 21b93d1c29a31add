// `using namespace` is followed to any depth and round circles, and an unnamed namespace reopens.
//! expect u0 = 1 2
RWStructuredBuffer<int> results : register(u0);

namespace a { static const int deep = 1; }
namespace b { using namespace a; }
namespace c { using namespace b; }
namespace d { using namespace c; }
namespace e { using namespace d; }
namespace a { using namespace e; }
using namespace e;

namespace { int declared_first(); }
namespace { int declared_first() { return 2; } }

[numthreads(1, 1, 1)]
void main() {
    results[0] = deep;
    results[1] = declared_first();
}

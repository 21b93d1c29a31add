// dxc's linker joins the resources of two libraries only if their symbols and types have the same
// names, so these are dxc's.
//! compile lib_6_3
//! lists @Frame_legacy = external constant %hostlayout.Frame
//! lists @Plain = external constant %Plain
//! lists %hostlayout.Frame = type \{ \[3 x <2 x float>\], %"struct.shapes::Pair<unsigned int>" \}
//! lists %"class.Texture2D<vector<float, 4> >" = type \{ <4 x float>, %"class[^"]*::mips_type" \}
//! lists %"class.RWStructuredBuffer<shapes::Pair<bool> >" = type
//! lists %struct.ByteAddressBuffer = type \{ i32 \}
namespace shapes { template <class T> struct Pair { T first, second; }; }

cbuffer Frame { float2x3 turn; shapes::Pair<uint> size; };
cbuffer Plain { uint count; };
Texture2D picture;
RWStructuredBuffer<shapes::Pair<bool> > flags;
ByteAddressBuffer bytes;

export void mark() { flags[count].first = picture[size.second.xx].x > turn._11 + bytes.Load(0); }

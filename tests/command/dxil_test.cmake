# DXIL from the command line: listings, root signatures from macros, and validator versions.
given(a.hlsl [[
#define ROOT "CBV(b0), " "StaticSampler(s0)"
#define WRONG "SRV(t0)"
float4 tint;
float4 main() : SV_Target { return tint; }
]])

umber(-T ps_6_0 a.hlsl PRINTS "@dx.op.storeOutput.f32")
umber(-T ps_6_0 a.hlsl -rootsig-define ROOT -Fo a.dxil)
umber(val a.dxil)
umber(dis a.dxil PRINTS "Globals +cbuffer.*define void @main")
umber(-T ps_6_0 a.hlsl -rootsig-define WRONG -Fo b.dxil STATUS 1 SAYS "b0, space0. is not bound")
expect_no_file(b.dxil)
umber(-T ps_6_0 a.hlsl -rootsig-define WRONG -Vd -Fo b.dxil)
umber(val b.dxil STATUS 1 SAYS "is not bound")

foreach(version 0 1)
  umber(-T rootsig_1_${version} -E ROOT a.hlsl -Fo root.bin)
  umber(val root.bin)
endforeach()
umber(-T rootsig_1_1 -E ABSENT a.hlsl -Fo root.bin STATUS 1 SAYS "'ABSENT' is not defined")

foreach(minor 0 4 5 7 8)
  umber(-T ps_6_0 a.hlsl -validator-version 1.${minor} -Fo old.dxil)
  umber(val old.dxil)
  umber(dis old.dxil PRINTS "!{i32 1, i32 ${minor}}")
endforeach()

# A root signature comes out the same by each way, and a compiled shader can be the input.
given(rooted.hlsl [[
#define ROOT "CBV(b0)"
[RootSignature(ROOT)] float main() : SV_Target { return 1; }
]])
umber(-T rootsig_1_1 -E ROOT rooted.hlsl -Fo alone.root)
umber(-T ps_6_0 rooted.hlsl -Fo stripped.dxil -Qstrip_rootsignature -Frsbeside.root)
expect_same_files(alone.root beside.root)
umber(-T ps_6_0 rooted.hlsl -Fo rooted.dxil -Fc rooted.txt)
umber(-dumpbin rooted.dxil -extractrootsignature -Fo extracted.root)
expect_same_files(alone.root extracted.root)
umber(-dumpbin rooted.dxil -Fc dumped.txt)
expect_same_files(rooted.txt dumped.txt)
umber(-T ps_6_0 rooted.hlsl -Fo rooted.dxil -Fsh rooted.hash)
file(READ "${FOLDER}/rooted.hash" hash OFFSET 4 HEX)
umber(dis rooted.dxil PRINTS "shader hash: ${hash}\n")
umber(-dumpbin stripped.dxil -Frs none.root SAYS "warning: .*has no root signature")
expect_no_file(none.root)
umber(-dumpbin rooted.hlsl -Fo copy STATUS 1)

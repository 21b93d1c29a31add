"""Each row of the table in src/driver/flags.c has its effect, and no row lacks a test."""

from __future__ import annotations

import re
import shlex
import subprocess
import unittest
from pathlib import Path
from typing import NamedTuple

from desk import UMBER, Desk

HERE = Path(__file__).parent
FILES = {
    "a.hlsl": (HERE / "flags.hlsl").read_text(),
    "text.hlsl": '#include "inc/b.h"\n#define JOIN(a, b) a##b\n#define N 1\nJOIN(x, N) X\n'
                 "#line 70\n__LINE__ __HLSL_VERSION\n#if __has_include(<b.h>)\nfound\n#endif\n",
    "inc/b.h": "",
    "warns.hlsl": "#warning careful\n",
    "old.hlsl": "float given;\nfloat main() : SV_Target { given += 1; return given; }\n",
    "mapped.hlsl": "Buffer<float> b : register(t0);\nfloat main() : SV_Target { return b[0]; }\n",
    "image.hlsl": "RWTexture2D<float> t;\nvoid main() { t[uint2(0, 0)] = 1; }\n",
    "push.hlsl": "struct P { float a; };\n[[vk::push_constant]] P p;\n"
                 "float main() : SV_Target { return p.a; }\n",
    "lib.hlsl": "export float one() { return 1; }\nexport float two() { return 2; }\n"
                "float inner() { return 3; }\n"
                '[shader("compute")] [numthreads(1, 1, 1)] void main() {}\n',
    "ray.hlsl": "struct [raypayload] P { float a : read(caller) : write(miss); };\n"
                '[shader("miss")] void main(inout P p) { p.a = 1; }\n',
}


def dxil(entry: str) -> str:
    return f"a.hlsl -T ps_6_6 -E {entry}"


def spirv(entry: str) -> str:
    return f"{dxil(entry)} -spirv"


TEXT = "text.hlsl -P -Fi -"
WARNS = "warns.hlsl -M"
LIBRARY = "lib.hlsl -T lib_6_6"
VERTEX = "a.hlsl -T vs_6_6 -E vertex -spirv"
HEAPS = "a.hlsl -T cs_6_6 -E heaps -spirv"


class Effect(NamedTuple):
    """With `flags` after `job`, what the command does matches `pattern`, and without them it does
    not; or the reverse. See Flags.outcome for the text that is searched."""

    flags: str
    job: str
    pattern: str
    is_added: bool


def adds(flags: str, job: str, pattern: str) -> Effect:
    return Effect(flags, job, pattern, True)


def drops(flags: str, job: str, pattern: str) -> Effect:
    return Effect(flags, job, pattern, False)


EFFECTS = [
    adds("-T vs_6_1", "a.hlsl -E vertex", r'"vs", i32 6, i32 1'),
    adds("-T ps_5_0", "a.hlsl -T ps_5_1 -E unbound", r"; loose .* t1 "),
    adds("-E least", dxil("pixel"), r"define void @least"),
    adds("-spirv", dxil("pixel"), r"OpEntryPoint Fragment"),
    adds("-wgsl", dxil("least"), r"@fragment"),
    adds("-D X=seven", TEXT, r"seven"),
    adds("-ftime-trace", dxil("pixel"), r'"name": "optimising", "ph": "X"'),
    adds("-ftime-trace=t.json", TEXT, r'file t.json: [^$]*"include".*"detail": "inc/b.h"'),
    drops("-ftime-trace-granularity=60000000", f"{dxil('pixel')} -ftime-trace", r"declaration"),
    adds("-I inc", TEXT, r"found"),
    drops("-ignore-line-directives", TEXT, r"\n70 "),
    adds("-flegacy-macro-expansion", TEXT, r"x1 "),
    adds("-dumpbin", "made.dxil", r"define void @least"),

    adds("-Fo out", dxil("least"), r"file out: DXBC"),
    adds("-Fo out", TEXT, r"-Fo is ignored with -P"),
    adds("-Fc out", dxil("least"), r"file out: (.|\n)*define void @least"),
    adds("-Fh out", dxil("least"), r"file out: const unsigned char g_least\[\] = {\n  0x44, 0x58,"),
    adds("-Vn código", f"{dxil('least')} -Fh -", r"char código\["),
    adds("-Fre out.json", dxil("least"), r'file out.json: {(.|\n)*"least"'),
    adds("-Fre out", dxil("least"), r"file out: STAT"),
    adds("-Frs out", dxil("rooted"), r"file out: DXBC(.|\n)*RTS0"),
    adds("-Frs out", dxil("least"), r"status 0\n.*-Frs writes nothing"),
    adds("-Frs out", spirv("rooted"), r"status 0\n.*-Frs writes nothing"),
    drops("-extractrootsignature", f"{dxil('rooted')} -Fo out", r"PSV0"),
    adds("-Fsh out", f"{dxil('least')} -Fo o", r"file out: \0{4}(.|\n){4}"),
    adds("-Fsh out", "a.hlsl -T ps_6_0 -E least -validator-version 1.4", r"file out: \0{4}"),
    adds("-Fsh out", spirv("least"), r"status 0\n.*-Fsh writes nothing"),
    adds("-Fe out", WARNS, r"file out: warns.hlsl:1:2: warning: careful"),
    adds("-P", "text.hlsl", r"file text.i: (.|\n)*xN X"),
    adds("-Po out", "text.hlsl", r"file out: (.|\n)*xN X"),
    adds("-Fi out", "text.hlsl -P", r"file out: (.|\n)*xN X"),
    adds("-M", "text.hlsl", r"\ntext.hlsl: text.hlsl \\\n  inc/b.h\n"),
    adds("-MD", f"{dxil('least')} -Fo out", r"file a.d: out: a.hlsl\n(.|\n)*file out: DXBC"),
    adds("-MF out", "text.hlsl -M", r"file out: text.hlsl: "),
    adds("-MT all", "text.hlsl -M", r"\nall: text.hlsl"),
    adds("-MP", "text.hlsl -M", r"inc/b.h\ninc/b.h:\n"),
    *[adds(flag, TEXT, r"; Opening file \[./inc/b.h\], stack top \[0\]") for flag in ("-H", "-Vi")],
    *[adds(flag, "", r"Usage:") for flag in ("--help", "--help-hidden", "-h", "-?")],
    adds("--version", "", r"umber \d"),

    adds("-HV 2018", TEXT, r" 2018"),
    adds("-enable-16bit-types", spirv("narrow"), r"OpTypeFloat 16"),
    adds("-Zpr", spirv("pixel"), r" 2 ColMajor"),
    adds("-Zpc", f"{spirv('pixel')} -Zpr", r"-Zpr and -Zpc exclude"),
    adds("-Gec", "old.hlsl -T ps_6_0", r"status 0"),
    adds("-enable-payload-qualifiers", "ray.hlsl -T lib_6_6", r"dxrPayloadAnnotations"),
    drops("-disable-payload-qualifiers", "ray.hlsl -T lib_6_7", r"dxrPayloadAnnotations"),

    drops("-Wno-#warnings", WARNS, r"careful"),
    adds("-WX", WARNS, r"status 1\n.*error: careful"),
    *[drops(flag, WARNS, r"careful") for flag in ("-no-warnings", "-w")],
    adds("-Qunused-arguments", f"{WARNS} -frobnicate", r"status 0"),
    adds("-fdiagnostics-format=msvc", WARNS, r"warns.hlsl\(1,2\)"),

    *[adds(flag, spirv("identity"), r"OpFMul") for flag in ("-Od", "-O0")],
    *[drops(flag, f"{spirv('identity')} -Od", r"OpFMul") for flag in ("-O1", "-O2", "-O3")],
    adds("-Gis", spirv("pixel"), r"NoContraction"),
    adds("-ffinite-math-only", spirv("least"), r" FMin "),
    adds("-fno-finite-math-only", f"{spirv('least')} -ffinite-math-only", r" NMin "),
    adds("-Gfa", dxil("branches"), r'controlflow.hints", i32 2'),
    adds("-Gfp", dxil("branches"), r'controlflow.hints", i32 1'),
    adds("-Zi", f"{dxil('least')} -Fo out", r"ILDB"),
    adds("-Zi", spirv("least"), r"OpLine"),
    drops("-Fd a.pdb", f"{dxil('least')} -Zi -Fo out", r"(?s)file out.*ILDB"),
    adds("-Zs", f"{dxil('least')} -Fo out", r"ILDN"),
    drops("-Fd a.pdb", f"{spirv('least')} -Zi", r"ResourceDescriptorHeap"),
    adds("-Vd", f"{dxil('least')} -Fo out", r"DXBC\0{16}"),
    adds("-auto-binding-space 7", dxil("unbound"), r"t0,space7"),
    adds("-default-linkage external", LIBRARY, r"define float .*inner"),
    adds("-denorm ftz", dxil("pixel"), r'"fp32-denorm-mode"="ftz"'),

    adds("-validator-version 1.7", dxil("least"), r"!{i32 1, i32 7}"),
    adds("-rootsig-define ROOT", f"{dxil('least')} -Fo out", r"RTS0"),
    adds("-force-rootsig-ver rootsig_1_0", f"{dxil('rooted')} -Fo out",
         r"RTS0(.|\n)\0{3}\x01\0{3}"),
    drops("-exports two", LIBRARY, r"define float .*one"),
    drops("-export-shaders-only", LIBRARY, r"define float"),
    adds("-pack-optimized", dxil("gaps"), r"; F +0 +xyz +1 "),
    adds("-pack-prefix-stable", f"{dxil('gaps')} -pack-optimized", r"exclude each other"),
    adds("-flegacy-resource-reservation", dxil("unbound"), r"; loose .* t1 "),
    adds("-all-resources-bound", dxil("pixel"), r"!{i32 0, i64 256}"),
    drops("-res-may-alias", "a.hlsl -T ps_6_7 -E pixel", r"!{i32 0, i64 8589934592}"),
    adds("-Qembed_debug", f"{dxil('least')} -Zi -Fd a.pdb -Fo out", r"(?s)file out.*ILDB"),
    drops("-Qsource_in_debug_module", f"{dxil('least')} -Zi -Fd a.pdb", r"SRCI"),
    adds("-Qpdb_in_private", f"{dxil('least')} -Zs -Fo out", r"MSF 7.00"),
    adds("-Zss", f"{dxil('least')} -Zs -Fo out", r"HASH\x14\0\0\0\x01"),
    drops("-Zsb", f"{dxil('least')} -Zs -Zss -Fo out", r"HASH\x14\0\0\0\x01"),
    drops("-Qstrip_priv", "-dumpbin whole.dxil -Fo out", r"careful"),
    adds("-setprivate warns.hlsl", f"{dxil('least')} -Fo out", r"careful"),
    adds("-getprivate out", "-dumpbin whole.dxil", r"file out: #warning careful"),
    adds("-setrootsignature whole.dxil", f"{dxil('least')} -Fo out", r"RTS0"),
    adds("-verifyrootsignature made.dxil", "-dumpbin made.dxil", r"has no root signature"),
    drops("-Qstrip_debug", f"{dxil('least')} -Zi -Fo out", r"ILDB"),
    drops("-Qstrip_reflect", f"{dxil('least')} -Fo out", r"STAT"),
    drops("-Qstrip_rootsignature", f"{dxil('rooted')} -Fo out", r"RTS0"),

    adds("-fspv-target-env=vulkan1.2", spirv("least"), r"Version: 1.5"),
    drops("-fspv-extension=SPV_KHR_multiview", HEAPS, r"status 0"),
    adds("-fspv-debug=vulkan", spirv("least"), r"NonSemantic.Shader.DebugInfo"),
    adds("-fspv-entrypoint-name=other", spirv("least"), r'OpEntryPoint Fragment %\w+ "other"'),
    adds("-fspv-reflect", spirv("pixel"), r'%in_var_Z UserSemantic "Z"'),
    adds("-fspv-flatten-resource-arrays", spirv("paired"), r"Binding 8\n"),
    adds("-fspv-preserve-bindings", spirv("pixel"), r"%idle Binding 0\n"),
    adds("-fspv-preserve-interface", spirv("pixel"), r"%in_var_M Location 1\n"),
    adds("-fspv-use-unknown-image-format", spirv("pixel"), r"2D 2 0 0 2 Unknown"),
    drops("-fspv-use-legacy-buffer-matrix-order", f"{spirv('raw')} -Od", r"OpTranspose"),
    adds("-fspv-use-vulkan-memory-model", f"{spirv('least')} -fspv-target-env=vulkan1.1",
         r"OpMemoryModel Logical Vulkan"),
    adds("-fspv-enable-maximal-reconvergence", spirv("least"), r"MaximallyReconvergesKHR"),
    adds("-fvk-b-shift 10 0", spirv("pixel"), r"%Frame Binding 11\n"),
    adds("-fvk-s-shift 10 0", spirv("pixel"), r"%soft Binding 14\n"),
    adds("-fvk-t-shift 10 all", spirv("pixel"), r"%colour Binding 15\n"),
    adds("-fvk-u-shift 10 0", spirv("pixel"), r"%image Binding 13\n"),
    adds("-fvk-auto-shift-bindings", f"{spirv('unbound')} -fvk-t-shift 50 0", r"%loose Binding 51"),
    *[adds(f"{flag} t0 0 8 2", "mapped.hlsl -T ps_6_0 -spirv", r"DescriptorSet 2\n.*Binding 8\n")
      for flag in ("-fvk-bind-register", "-vkbr")],
    adds("-fvk-bind-globals 20 3", spirv("unbound"), r"Globals DescriptorSet 3\n.*Binding 20\n"),
    adds("-fwgsl-storage-format *=r16float", "image.hlsl -T ps_6_0 -wgsl", r"<r16float, write>"),
    adds("-fwgsl-keep-functions", f"{dxil('branches')} -wgsl", r"fn halve\("),
    adds("-fwgsl-bind-push-constants 5 2", "push.hlsl -T ps_6_0 -wgsl",
         r"@group\(2\) @binding\(5\) var<uniform> p"),
    adds("-fvk-bind-resource-heap 17 2", HEAPS, r"%ResourceDescriptorHeap Binding 17\n"),
    adds("-fvk-bind-sampler-heap 3 4", HEAPS, r"%SamplerDescriptorHeap DescriptorSet 4\n"),
    adds("-fvk-bind-counter-heap 15 6", HEAPS, r"%counter_var_ResourceDescriptorHeap Binding 15\n"),
    adds("-fvk-use-gl-layout", spirv("pixel"), r"Frame 1 Offset 16\n"),
    adds("-fvk-use-dx-layout", spirv("pixel"), r"Frame 4 Offset 84\n"),
    adds("-fvk-use-scalar-layout", spirv("pixel"), r"Frame 4 Offset 48\n"),
    adds("-fvk-stage-io-order=alpha", spirv("pixel"), r"%in_var_A Location 0\n"),
    adds("-fvk-invert-y", VERTEX, r"OpFNegate"),
    adds("-fvk-use-dx-position-w", spirv("pixel"), r"OpFDiv %float %float_1 "),
    adds("-fvk-support-nonzero-base-instance", VERTEX, r"BuiltIn BaseInstance(.|\n)*OpISub"),
    adds("-fvk-support-nonzero-base-vertex", VERTEX, r"BuiltIn BaseVertex(.|\n)*OpISub"),

    adds("-emit-source-ir", dxil("branches"), r"call\[@halve"),
    adds("-emit-ir", dxil("least"), r"= min "),
    adds("-encoding utf32", dxil("least"), r"-encoding takes utf8"),
    *[adds(flag, dxil("least"), r"status 0\n.*is ignored, as it is by dxc")
      for flag in ("-no-legacy-cbuf-layout", "-not_use_legacy_cbuf_load")],
]

TABLE = (HERE / "../../src/driver/flags.c").read_text().split("static const Flag flags[]")[1]


def row_of(flags: str) -> str:
    name = re.split("[ =]", flags.lstrip("-"))[0].replace("_", "-")
    return "W" if name.startswith("Wno-") else name


class Flags(Desk):
    def setUp(self) -> None:
        super().setUp()
        for name, text in FILES.items():
            self.given(name, text)
        self.umber(*dxil("least").split(), "-Fo", "made.dxil")
        self.umber(*dxil("rooted").split(), "-setprivate", "warns.hlsl", "-Fo", "whole.dxil")
        self.inputs = set(self.folder.iterdir())

    def outcome(self, line: str) -> str:
        """The status, the messages, the standard output, and then each file that was written."""
        done = subprocess.run([UMBER, *shlex.split(line)], cwd=self.folder, capture_output=True,
                              check=False)
        text = b"status %d\n%s\n%s" % (done.returncode, done.stderr, done.stdout)
        for path in sorted(set(self.folder.iterdir()) - self.inputs):
            text += b"\nfile %s: %s" % (path.name.encode(), path.read_bytes())
            path.unlink()
        return text.decode(errors="surrogateescape")

    def test_effects(self) -> None:
        for flags, job, pattern, is_added in EFFECTS:
            with self.subTest(flags):
                before, after = self.outcome(job), self.outcome(f"{job} {flags}")
                self.assertRegex(after if is_added else before, pattern)
                self.assertNotRegex(before if is_added else after, pattern)
                if not is_added and "status" not in pattern:
                    self.assertIn("status 0", after)

    def test_every_row_has_an_effect(self) -> None:
        rows = set(re.findall(r'^    {"([^"]+)"', TABLE, re.MULTILINE))
        self.assertEqual(rows, {row_of(effect.flags) for effect in EFFECTS})

    def test_accepted_flags_change_nothing(self) -> None:
        rows = re.findall(r'ACCEPTED\("([^"]+)", "([^"]*)"\)', TABLE)
        self.assertEqual(len(rows), TABLE.count("ACCEPTED("))
        for job in (dxil("pixel"), spirv("pixel")):
            plain = self.outcome(job)
            for name, values in rows:
                self.assertEqual(self.outcome(f"{job} -{name} {values}"), plain, name)

    def test_refused_flags_say_so(self) -> None:
        for name in re.findall(r'REFUSED\("([^"]+)"\)', TABLE):
            self.umber(f"-{name}", status=2, says=f"-{name} is not implemented")

    def test_empty_values_are_no_flags(self) -> None:
        job = "push.hlsl -T ps_6_0 -spirv"
        self.assertEqual(self.outcome(f"{job} -E '' -D '' -HV '' -Vn '' -I ''"), self.outcome(job))
        self.assertIn("-Fo is ignored, because its path is empty", self.outcome(f"{job} -Fo ''"))


if __name__ == "__main__":
    unittest.main()

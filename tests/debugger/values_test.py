"""Every value that a debugger shows is right, or is absent; with -Od all are there. The line and
the calls are right, and debug information does not change the code. Run as: values_test.py UMBER
"""

from __future__ import annotations

import os
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Iterable
from pathlib import Path

import dxil_stepper
import spirv_stepper
from programs import Probe, generate
from views import Stop

UMBER = Path(sys.argv.pop(1)).resolve()
SEEDS = range(int(os.environ.get("UMBER_SEEDS", "25")))


def run(*command: str | Path, given: bytes = b"") -> bytes:
    return subprocess.run(command, input=given, check=True, stdout=subprocess.PIPE).stdout


def compile_to(output: Path, source: str, *flags: str) -> bytes:
    output.with_suffix(".hlsl").write_text(source, encoding="utf-8")
    run(UMBER, "-T", "cs_6_0", "-no-warnings", *flags, output.with_suffix(".hlsl"), "-Fo", output)
    return output.read_bytes()


def module_in(container: bytes, part: bytes) -> bytes:
    (count,) = struct.unpack_from("<I", container, 28)
    (offset,) = (at for at in struct.unpack_from(f"<{count}I", container, 32)
                 if container.startswith(part, at))
    start, size = struct.unpack_from("<2I", container, offset + 24)
    return container[offset + 16 + start:][:size]


class Values(unittest.TestCase):
    def setUp(self) -> None:
        self.output = Path(self.enterContext(tempfile.TemporaryDirectory())) / "shader.bin"

    def check(self, stops: Iterable[Stop], probes: list[Probe], *, shows_all: bool) -> int:
        """Returns how many values were shown."""
        count = 0
        for stop, probe in zip(stops, probes, strict=True):
            self.assertEqual((stop.line, stop.stack), (probe.line, probe.stack))
            for view in stop.views:
                for name, lanes in probe.values.items():
                    shown = view.get(name, {})
                    wanted = range(len(lanes)) if shows_all else shown
                    expected = {lane: lanes[lane] for lane in wanted}
                    self.assertEqual(shown, expected, f"{name} on line {stop.line}")
                    count += len(shown)
        return count

    def check_all(self, step: Callable[[str, str], Iterable[Stop]]) -> None:
        shown = {"-Od": 0, "-O3": 0}
        for seed, level in ((seed, level) for seed in SEEDS for level in shown):
            source, probes = generate(seed)
            with self.subTest(seed=seed, level=level):
                shown[level] += self.check(step(source, level), probes, shows_all=level == "-Od")
        self.assertGreater(shown["-O3"], shown["-Od"] / 2)

    def test_spirv(self) -> None:
        def listing(source: str, *flags: str) -> tuple[str, list[str]]:
            compile_to(self.output, source, "-spirv", *flags)
            text = run(UMBER, "dis", self.output).decode()
            opcodes = re.findall(r"\bOp\w+", text.partition(" OpFunction ")[2])
            return text, [opcode for opcode in opcodes if opcode != "OpExtInst"]

        def step(source: str, level: str) -> Iterable[Stop]:
            text, opcodes = listing(source, level, "-fspv-debug=vulkan")
            self.assertEqual(opcodes, listing(source, level)[1])
            return spirv_stepper.Stepper(text).stops()

        self.check_all(step)

    def test_dxil(self) -> None:
        def step(source: str, level: str) -> Iterable[Stop]:
            container = compile_to(self.output, source, level, "-Zi", "-Qembed_debug")
            plain = compile_to(self.output, source, level)
            self.assertEqual(module_in(container, b"DXIL"), module_in(plain, b"DXIL"))
            text = run("llvm-dis-14", given=module_in(container, b"ILDB")).decode()
            return dxil_stepper.Stepper(text).stops()

        self.check_all(step)

    def test_code_that_rises_keeps_its_line(self) -> None:
        stores = "".join(f"    b[{i}] = {i};\n" for i in range(2, 10))
        source = ("RWStructuredBuffer<float4> b;\n[numthreads(1, 1, 1)] void main() {\n"
                  f"    float4 x = b[0], y = b[1];\n{stores}    b[10] = dot(x, y);\n}}\n")
        compile_to(self.output, source, "-spirv", "-Zi")
        before, _, after = run(UMBER, "dis", self.output).decode().partition(" OpDot ")
        self.assertNotIn("OpStore", before)
        self.assertIn("OpStore", after)
        self.assertEqual(re.findall(r"OpLine \S+ (\d+)", before)[-1], "12")


if __name__ == "__main__":
    unittest.main()

"""Every value that a debugger shows is right, or is absent; with -Od all are there. The line and
the calls are right, and debug information does not change the code. Run as: values_test.py UMBER
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterable
from pathlib import Path

from programs import Probe, generate
from spirv_stepper import Stepper
from views import Stop

UMBER = Path(sys.argv.pop(1)).resolve()
SEEDS = range(int(os.environ.get("UMBER_SEEDS", "25")))


def compile_to(output: Path, source: str, *flags: str) -> str:
    """Returns the listing."""
    output.with_suffix(".hlsl").write_text(source, encoding="utf-8")
    subprocess.run([UMBER, "-T", "cs_6_0", "-no-warnings", *flags, output.with_suffix(".hlsl"),
                    "-Fo", output], check=True)
    return subprocess.run([UMBER, "dis", output], check=True, capture_output=True, text=True).stdout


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
                    expected = {lane: lanes[lane] for lane in (range(len(lanes)) if shows_all else shown)}
                    self.assertEqual(shown, expected, f"{name} on line {stop.line}")
                    count += len(shown)
        return count

    def test_spirv(self) -> None:
        def opcodes(listing: str) -> list[str]:
            body = listing[listing.index(" OpFunction "):]
            return [op for op in re.findall(r"\bOp\w+", body) if op != "OpExtInst"]

        shown = {"-Od": 0, "-O3": 0}
        for seed, level in ((seed, level) for seed in SEEDS for level in shown):
            source, probes = generate(seed)
            with self.subTest(seed=seed, level=level):
                listing = compile_to(self.output, source, "-spirv", level, "-fspv-debug=vulkan")
                shown[level] += self.check(Stepper(listing).stops(), probes, shows_all=level == "-Od")
                plain = compile_to(self.output, source, "-spirv", level)
                self.assertEqual(opcodes(listing), opcodes(plain))
        self.assertGreater(shown["-O3"], shown["-Od"] / 2)


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""Checks that two builds of the command, by different C compilers, write the same bytes."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

from fuzz import VULKAN, shaders

TARGETS = {"dxil": "", "spv": f"-spirv {VULKAN}", "wgsl": "-wgsl"}


def compile_tests(umber: Path) -> dict[str, bytes]:
    """Every output of every shader test, by its name."""
    with tempfile.TemporaryDirectory() as name:
        folder, jobs = Path(name), []
        for index, shader in enumerate(shaders()):
            flags, _, code = shader.decode().partition("\n")
            (folder / f"{index}.hlsl").write_text(code, encoding="utf-8")
            jobs += [
                f"{flags} {more} {index}.hlsl -Fo {index}.{target}"
                for target, more in TARGETS.items()
            ]
        (folder / "jobs").write_text("\n".join(jobs), encoding="utf-8")
        # Some are meant to be refused.
        subprocess.run(
            [umber.resolve(), "batch", "jobs"], cwd=folder, capture_output=True, check=False
        )
        return {
            path.name: path.read_bytes() for path in folder.iterdir() if path.suffix[1:] in TARGETS
        }


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit("usage: tools/compare_builds.py UMBER OTHER_UMBER")
    first, second = (compile_tests(Path(argument)) for argument in sys.argv[1:])
    different = sorted(name for name in first | second if first.get(name) != second.get(name))
    print(f"{len(different)} of {len(first)} outputs differ", *different)
    return 1 if different or not first else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Checks that two builds of the command, by different C compilers, write the same bytes."""

from __future__ import annotations

import argparse
import hashlib
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from fuzz import VULKAN, shaders

TARGETS = {"dxil": "", "spv": f"-spirv {VULKAN}", "wgsl": "-wgsl"}


def compile_tests(command: str) -> dict[str, str]:
    """A digest of every output of every shader test, by its name."""
    *emulator, umber = shlex.split(command)
    with tempfile.TemporaryDirectory() as name:
        folder, jobs = Path(name), []
        for index, shader in enumerate(shaders()):
            flags, _, code = shader.decode().partition("\n")
            (folder / f"{index}.hlsl").write_bytes(code.encode())
            jobs += [
                f"{flags} {more} {index}.hlsl -Fo {index}.{target}"
                for target, more in TARGETS.items()
            ]
        (folder / "jobs").write_text("\n".join(jobs), encoding="utf-8")
        # Some are meant to be refused.
        batch = [*emulator, str(Path(umber).resolve()), "batch", "jobs"]
        subprocess.run(batch, cwd=folder, capture_output=True, check=False)
        outputs = (path for path in folder.iterdir() if path.suffix[1:] in TARGETS)
        return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in outputs}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("umber", help="a command, which may start with an emulator")
    against = parser.add_mutually_exclusive_group(required=True)
    against.add_argument("other", nargs="?", help="likewise")
    against.add_argument("--save", type=Path, help="write the digests, for another machine")
    against.add_argument("--load", type=Path, help="compare with such digests")
    options = parser.parse_args()
    first = compile_tests(options.umber)
    if options.save:
        options.save.write_text(json.dumps(first))
        return 0 if first else 1
    second = json.loads(options.load.read_text()) if options.load else compile_tests(options.other)
    different = sorted(name for name in first | second if first.get(name) != second.get(name))
    print(f"{len(different)} of {len(first)} outputs differ", *different)
    return 1 if different or not first else 0


if __name__ == "__main__":
    sys.exit(main())

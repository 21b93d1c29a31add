"""Judges the SPIR-V reader: `umber wgsl` translates a test's SPIR-V, for Dawn to run."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from case import Failure

# WebGPU's y points up, and the tests' expectations are Vulkan's.
FLAGS = ["-spirv", "-fvk-invert-y"]
LIMIT = re.compile(r"WGSL cannot express |cannot translate .* to WGSL"
                   r"|\[-Wwgsl-(feature|difference)\]")


def translate(module: Path, compiler: Path) -> Path | None:
    """None if the command says that the module is beyond WGSL."""
    output = module.with_suffix(".wgsl")
    done = subprocess.run([compiler, "wgsl", module, "-o", output], capture_output=True, text=True,
                          check=False)
    if LIMIT.search(done.stderr):
        return None
    if done.returncode != 0:
        raise Failure(f"{compiler} wgsl ended with {done.returncode}:\n{done.stderr}")
    return output

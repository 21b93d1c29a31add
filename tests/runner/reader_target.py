"""Judges the SPIR-V reader: `umber wgsl` translates a test's SPIR-V, for Dawn to run."""

from __future__ import annotations

from pathlib import Path

from spirv_target import judge

# WebGPU's y points up, and the tests' expectations are Vulkan's.
FLAGS = ["-spirv", "-fvk-invert-y"]


def translate(module: Path, compiler: Path) -> Path:
    output = module.with_suffix(".wgsl")
    judge([compiler, "wgsl", module, "-o", output])
    return output

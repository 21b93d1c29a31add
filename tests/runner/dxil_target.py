"""Judges a test's DXIL: `umber val` and LLVM must accept it, and then it is interpreted."""

from __future__ import annotations

import re
import struct
from pathlib import Path

from case import Case
from spirv_target import judge

MODULE_PARTS = (b"DXIL", b"STAT", b"ILDB")
# What the interpreter runs: an action, with the stages of its shaders.
PIPELINES = (["dispatch", "cs"], ["triangles", "vs", "ps"])


def is_own(case: Case) -> bool:
    """Whether the test is for DXIL alone."""
    return case.path.parent.name == "dxil"


def applies(case: Case) -> bool:
    """Whether a test for SPIR-V speaks of DXIL too, or is plain HLSL that compiles."""
    is_vulkan = "vk::" in case.path.read_text(encoding="utf-8") or any(
        flag.startswith(("-fvk", "-fspv")) for flag in case.flags)
    return "dxil" in case.named_targets or not (is_vulkan or case.is_refused())


def can_run(case: Case) -> bool:
    action = case.action[1 if case.action[0] == "draw" else 0]
    return [action, *(profile.partition("_")[0] for profile, _ in case.compiles)] in PIPELINES


def modules_in(container: bytes) -> dict[bytes, bytes]:
    (count,) = struct.unpack_from("<I", container, 28)
    found = {}
    for offset in struct.unpack_from(f"<{count}I", container, 32):
        if (name := container[offset:offset + 4]) in MODULE_PARTS:
            start, size = struct.unpack_from("<2I", container, offset + 24)
            found[name] = container[offset + 16 + start:][:size]
    return found


def disassemble(container: Path, part: bytes = b"DXIL") -> str:
    bitcode = container.with_suffix(".bc")
    bitcode.write_bytes(modules_in(container.read_bytes())[part])
    return judge(["llvm-dis-14", bitcode, "-o", "-"])


def validate(container: Path, compiler: Path) -> None:
    judge([compiler, "val", container])
    for part in modules_in(container.read_bytes()):
        # This LLVM does not know the target.
        text = re.sub(r"(?m)^target .*", "", disassemble(container, part))
        judge(["llvm-bcanalyzer-14", container.with_suffix(".bc")])
        judge(["opt-14", "-verify", "-disable-output"], text)

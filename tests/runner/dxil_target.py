"""Judges a test's DXIL: `umber val` and LLVM must accept it, and its listing is searched.

None of the judges can run DXIL, so the values that a test expects are not checked.
"""

from __future__ import annotations

import re
import struct
from pathlib import Path

from case import Case, Failure
from spirv_target import judge

MODULE_PARTS = (b"DXIL", b"STAT", b"ILDB")


def is_own(case: Case) -> bool:
    """Whether the test is for DXIL alone."""
    return case.path.parent.name == "dxil"


def applies(case: Case) -> bool:
    """Whether a test for SPIR-V speaks of DXIL too, or is plain HLSL that compiles."""
    is_vulkan = "vk::" in case.path.read_text(encoding="utf-8") or any(
        flag.startswith(("-fvk", "-fspv")) for flag in case.flags)
    return "dxil" in case.named_targets or not (is_vulkan or case.is_refused())


def modules_in(container: bytes) -> list[bytes]:
    (count,) = struct.unpack_from("<I", container, 28)
    found = []
    for offset in struct.unpack_from(f"<{count}I", container, 32):
        if container[offset:offset + 4] in MODULE_PARTS:
            start, size = struct.unpack_from("<2I", container, offset + 24)
            found.append(container[offset + 16 + start:][:size])
    return found


def validate(container: Path, compiler: Path) -> None:
    judge([compiler, "val", container])
    bitcode = container.with_suffix(".bc")
    for module in modules_in(container.read_bytes()):
        bitcode.write_bytes(module)
        judge(["llvm-bcanalyzer-14", bitcode])
        text = judge(["llvm-dis-14", bitcode, "-o", "-"])
        # This LLVM does not know the target.
        judge(["opt-14", "-verify", "-disable-output"], re.sub(r"(?m)^target .*", "", text))


def check_listing(case: Case, containers: list[Path], compiler: Path) -> None:
    listing = "".join(judge([compiler, "dis", container]) for container in containers)
    for line, is_wanted, pattern in case.listed:
        if bool(re.search(pattern, listing)) != is_wanted:
            problem = "lacks" if is_wanted else "has"
            raise Failure(f"{case.path}:{line}: the listing {problem} {pattern}\n{listing}")

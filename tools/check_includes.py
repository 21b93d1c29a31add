#!/usr/bin/env python3
"""Checks that each folder includes only the folders that it may depend on."""

from __future__ import annotations

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DXIL = ["dxil/bitcode", "dxil/container", "interface", "ir", "opt", "legalise"]
# What each folder of src/ may include, besides itself, base, target and the public header.
ALLOWED = {
    "base": [],
    "target": [],
    "ir": [],
    "interface": ["ir"],
    "legalise": ["ir", "opt"],
    "opt": ["ir"],
    "hlsl/pp": [],
    "hlsl/sema": ["hlsl/pp", "interface", "ir"],
    "hlsl/lower": ["hlsl/sema", "hlsl/pp", "interface", "ir"],
    "hlsl/analysis": ["hlsl/lower", "hlsl/sema", "hlsl/pp", "interface", "ir"],
    "spirv/core": [],
    "spirv/val": ["spirv/core"],
    "spirv/spelling": ["spirv/core", "ir"],
    "spirv/read": ["spirv/core", "spirv/spelling", "ir", "opt"],
    "spirv/write": ["spirv/core", "spirv/spelling", "ir", "interface", "legalise"],
    "dxil/bitcode": [],
    "dxil/container": ["dxil/bitcode", "interface"],
    "dxil/write": [*DXIL, "dxil/val"],
    "dxil/read": DXIL,
    "dxil/val": [*DXIL, "dxil/read"],
    "text/wgsl": ["text", "ir", "opt", "legalise"],
    "text": ["ir", "opt"],
    "reflect": ["ir", "interface", "spirv/core", "dxil/container", "dxil/read"],
    "driver": ["ir", "opt", "legalise", "text", "hlsl", "spirv", "dxil", "reflect"],
}
INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')


def allowed_prefixes(path: Path) -> tuple[str, ...]:
    if path.parts[0] != "src":  # a client, which has the public headers and its own
        folders = (ROOT / "include", ROOT / path.parts[0])
        return tuple(header.name for folder in folders for header in folder.glob("*.h"))
    for folder, others in ALLOWED.items():
        if path.is_relative_to(f"src/{folder}"):
            return ("umber", *(f"{name}/" for name in ["base", "target", folder, *others]))
    sys.exit(f"{path}: its folder has no row in tools/check_includes.py")


def main() -> int:
    status = 0
    for folder in ("src", "cli", "dxcompiler", "lsp", "include"):
        for file in sorted((ROOT / folder).rglob("*.[chd]*")):
            path = file.relative_to(ROOT)
            prefixes = allowed_prefixes(path)
            for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
                match = INCLUDE.match(line)
                if match and (not match[1].startswith(prefixes) or ".." in match[1]):
                    print(f"{path}:{number}: error: this folder may not include {match[1]}")
                    status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Finds initialisers of which two parts may each make code, an id or a constant.

C leaves their order open, so the output would depend on the C compiler. The order of a call's
arguments is open too, but gcc and clang differ in that, and compare_builds.py shows it.
"""

from __future__ import annotations

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = "hlsl/sema hlsl/lower ir opt legalise spirv/read spirv/write dxil/write text".split()
# The order of allocations, of atoms and of types never reaches an output.
HARMLESS = (
    "::(arena_|vec_|str_|text_|map_|atom_|type_|ir_with_scalar|opt_outline|opt_count|spread_start"
    "|make_name|new_components|print_format|spirv_index_annotations|spirv_read_name"
    "|(ir_[a-z_]*|value|member|spirv_read|parameter)_type$)"
)
QUERY = f"""set output diag
set bind-root false
let mutable pointerType(pointee(hasUnqualifiedDesugaredType(recordType()), \
unless(isConstQualified())))
let effect callExpr(callee(functionDecl(unless(matchesName("{HARMLESS}")), \
hasParameter(0, hasType(mutable)))))
let part expr(anyOf(effect, hasDescendant(effect)), unless(designatedInitExpr()))
match expr(part, expr().bind("first"), hasParent(initListExpr(isExpansionInMainFile(), \
has(expr(part, unless(equalsBoundNode("first"))).bind("second")))))"""
BOUND = re.compile(r'^(\S+:\d+:\d+): note: "(?:first|second)" binds here', re.MULTILINE)


def check(path: Path) -> set[str]:
    commands = [word for line in QUERY.splitlines() for word in ("-c", line)]
    command = ["clang-query-14", *commands, str(path), "--", "-std=c11", "-Iinclude", "-Isrc"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    places = BOUND.findall(printed)
    # Clang keeps two forms of an initialiser, so a part may be paired with itself.
    return {min(pair) for pair in zip(places[::2], places[1::2]) if pair[0] != pair[1]}


def main() -> int:
    paths = [path for folder in FOLDERS for path in (ROOT / "src" / folder).rglob("*.c")]
    with ThreadPoolExecutor(cpu_count()) as pool:
        places = sorted(set().union(*pool.map(check, paths)))
    for place in places:
        print(f"{place}: error: two parts of this initialiser have effects; name one first")
    return 1 if places else 0


if __name__ == "__main__":
    sys.exit(main())

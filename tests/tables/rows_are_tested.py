#!/usr/bin/env python3
"""Fails if a row of the language's tables has no shader test: rows_are_tested.py LISTER UMBER

A row needs a use in a test that expects values or searches a listing. A row that exists to be
refused needs a use in a test that expects errors. Comments do not count.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "runner"))
import dxil_target  # noqa: E402
from case import Case, read_case  # noqa: E402

# How a test names each system value that is never a variable in the IR of its HLSL.
NAMED_INSTEAD = {"helper_lane": "HelperInvocation", "group_count": "NumWorkgroups",
                 "wave_index": "SubgroupId", "wave_count": "NumSubgroups"}


class Row(NamedTuple):
    table: str
    name: str
    is_refused: bool
    arguments: range
    objects: str


class Test(NamedTuple):
    code: str
    ir: str
    has_values: bool
    has_errors: bool


def ir_of(case: Case, umber: str, flags: list[str]) -> str:
    return "".join(
        subprocess.run([umber, "-T", profile, *(["-E", entry] if entry else []), *flags,
                        *case.flags, "-emit-source-ir", case.path],
                       capture_output=True, text=True, errors="replace", check=True).stdout
        for profile, entry in case.compiles)


def read_test(path: Path, umber: str) -> Test:
    spirv, dxil = read_case(path, "spirv"), read_case(path, "dxil")
    is_dxil = dxil_target.is_own(dxil)
    cases = [(spirv, ["-spirv"])] * (not is_dxil)
    cases += [(dxil, [])] * (is_dxil or dxil_target.applies(dxil))
    valued = [(case, flags) for case, flags in cases
              if (case.expectations or case.listed) and not case.is_refused()]
    return Test(re.sub(r"//.*", "", path.read_text(encoding="utf-8")),
                "".join(ir_of(case, umber, flags) for case, flags in valued),
                bool(valued), any(case.is_refused() for case, _ in cases))


def count_arguments(code: str) -> int:
    """Of the call whose opening bracket comes just before the code."""
    depth, commas = 0, 0
    for index, character in enumerate(code):
        depth += (character in "([{") - (character in ")]}")
        commas += character == "," and depth == 0
        if depth < 0:
            return commas + bool(code[:index].strip())
    return -1


def calls(row: Row, code: str) -> bool:
    callers = [r"\." if row.table == "method" else r"(?<![\w.])"]
    if row.objects != "-":
        declaration = rf"\b(?:{row.objects})\b(?:<[^;(]*?>)? +(?P<name>\w+)"
        callers = [rf"\b{found['name']}\." for found in re.finditer(declaration, code)]
    return any(found["bracket"] == "[" or count_arguments(code[found.end():]) in row.arguments
               for caller in callers
               for found in re.finditer(rf"{caller}{row.name}(<[^;(]*>)?(?P<bracket>[(\[])", code))


def uses(row: Row, test: Test) -> bool:
    if not (test.has_errors if row.is_refused else test.has_values):
        return False
    if row.table == "attribute":
        return bool(re.search(rf"(?i)(\[|, *){row.name}[](,]", test.code))
    if row.table == "semantic":
        return bool(re.search(rf"(?i): *{row.name}\d*\b", test.code))
    if row.table != "system-value":
        return calls(row, test.code)
    if row.name in NAMED_INSTEAD:
        return NAMED_INSTEAD[row.name] in test.code
    return bool(re.search(rf"system_value={row.name}\b", test.ir))


def main(lister: str, umber: str) -> int:
    lines = subprocess.run([lister], capture_output=True, text=True, check=True).stdout.splitlines()
    rows = [Row(table, name, refused == "1", range(int(least), int(most) + 1), objects)
            for table, name, refused, least, most, objects in map(str.split, lines)]
    tests = [read_test(path, umber) for path in sorted(TESTS.glob("shaders/*/*.hlsl"))]
    untested = [row for row in rows if not any(uses(row, test) for test in tests)]
    for row in untested:
        is_overloaded = sum(other[:2] == row[:2] for other in rows) > 1
        print(f"no test has the {row.table} {row.name}"
              + f" with {row.arguments.start} arguments" * is_overloaded
              + f" on {row.objects}" * (is_overloaded and row.objects != "-"))
    print(f"{len(rows) - len(untested)} of {len(rows)} rows are tested")
    return 1 if untested or not rows else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Reads a shader test: the `//!` directives of one HLSL file, as docs/testing.md describes them.

Nothing here knows more of a target than its name.
"""

from __future__ import annotations

import math
import re
import shlex
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

# The `struct` module's code for each type of value.
TYPES = {"int": "i", "uint": "I", "float": "f", "half": "e", "double": "d", "int16": "h",
         "uint16": "H", "int64": "q", "uint64": "Q", "byte": "B"}
RESOURCE_KINDS = ("buffer", "texels", "texture", "sampler", "scene")
ACTIONS = ("dispatch", "draw", "mesh", "trace")
# A directive after one of these holds for that target alone. WGSL has SPIR-V's.
ONE_TARGET = re.compile(r"(spirv|dxil): +(.*)")
# These only say what the device has, so DXIL does without them.
VULKAN_VERSION_FLAGS = ("-fspv-target-env=", "-fspv-extension=")
TARGET_SIZE = 4  # Draws go to a square of this many rgba32f pixels a side.


class Failure(Exception):
    """The test is malformed, or did not do what it states."""


class Value(NamedTuple):
    code: str
    number: float | None  # None is `_`: zero as an input, anything as a result.


class Slot(NamedTuple):
    """A register, such as `u3` or `t0:2` (in space 2)."""

    letter: str
    number: int
    space: int


class Resource(NamedTuple):
    kind: str
    slot: Slot
    details: list[str]
    data: bytes


class Expectation(NamedTuple):
    line: int
    slot: Slot | None  # None is the render target.
    offset: int
    values: list[Value]


class Diagnostic(NamedTuple):
    line: int
    severity: str
    text: str


class Compile(NamedTuple):
    profile: str
    entry: str | None


@dataclass
class Case:
    path: Path
    named_targets: set[str] = field(default_factory=set)  # those that have directives of their own
    flags: list[str] = field(default_factory=list)
    compiles: list[Compile] = field(default_factory=list)
    resources: list[Resource] = field(default_factory=list)
    counters: dict[Slot, Slot] = field(default_factory=dict)
    push: bytes = b""
    constants: dict[int, bytes] = field(default_factory=dict)
    attributes: list[tuple[str, bytes]] = field(default_factory=list)
    action: list[str] = field(default_factory=lambda: ["dispatch", "1", "1", "1"])
    tolerance: float = 0.0
    expectations: list[Expectation] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    listed: list[tuple[int, bool, str]] = field(default_factory=list)  # line, is wanted, pattern

    def expects_something(self) -> bool:
        return bool(self.expectations or self.diagnostics or self.listed)

    def is_refused(self) -> bool:
        return any(one.severity == "error" for one in self.diagnostics)


class Results(NamedTuple):
    """What an executor hands back: each slot's first resource, and the render target."""

    resources: dict[Slot, bytes]
    target: bytes


def parse_values(text: str) -> list[Value]:
    values = []
    code = TYPES["int"]
    for word in text.split():
        if word in TYPES:
            code = TYPES[word]
            continue
        spelling, _, repeat = word.partition("*")
        number = None
        if spelling != "_":
            number = float(spelling) if code in "efd" else int(spelling, 0)
        values += [Value(code, number)] * int(repeat or 1)
    return values


def pack(values: list[Value]) -> bytes:
    return b"".join(struct.pack("<" + code, number or 0) for code, number in values)


def parse_slot(word: str) -> Slot:
    match = re.fullmatch(r"([btus])(\d+)(?::(\d+))?", word)
    if not match:
        raise ValueError(f"'{word}' is not a register")
    return Slot(match[1], int(match[2]), int(match[3] or 0))


def parse_expectation(line: int, words: list[str], values: list[Value]) -> Expectation:
    if not values:
        raise ValueError("nothing is expected")
    if words[0] == "pixel":
        return Expectation(line, None, (int(words[2]) * TARGET_SIZE + int(words[1])) * 16, values)
    return Expectation(line, parse_slot(words[0]), 0, values)


def parse_directive(case: Case, line: int, text: str) -> None:
    name, _, rest = text.partition(" ")
    if name in ("error:", "warning:"):
        case.diagnostics.append(Diagnostic(line, name[:-1], rest.strip()))
        return
    if name in ("lists", "omits"):
        case.listed.append((line, name == "lists", rest.strip()))
        return
    if name == "flags":
        case.flags += shlex.split(rest)
        return
    head, _, tail = rest.partition("=")
    words, values = head.split(), parse_values(tail)
    if name == "compile":
        case.compiles.append(Compile(words[0], words[1] if len(words) > 1 else None))
    elif name in RESOURCE_KINDS:
        case.resources.append(Resource(name, parse_slot(words[0]), words[1:], pack(values)))
    elif name == "counter":
        case.counters[parse_slot(words[0])] = parse_slot(words[1])
    elif name == "push":
        case.push = pack(values)
    elif name == "constant":
        case.constants[int(words[0])] = pack(values)
    elif name == "attribute":
        case.attributes.append((words[0], pack(values)))
    elif name in ACTIONS:
        case.action = [name, *words]
    elif name == "tolerance":
        case.tolerance = float(words[0])
    elif name == "expect":
        case.expectations.append(parse_expectation(line, words, values))
    else:
        raise ValueError(f"unknown directive '{name}'")


def read_directives(path: Path) -> list[tuple[int, str]]:
    """Returns each directive with its line. One that ends in a comma goes on in the next."""
    directives: list[tuple[int, str]] = []
    for line, source in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        _, marker, text = source.partition("//!")
        if marker and directives and directives[-1][1].endswith(","):
            start, before = directives.pop()
            directives.append((start, f"{before[:-1]} {text.strip()}"))
        elif marker:
            directives.append((line, text.strip()))
    return directives


def read_case(path: Path, target: str) -> Case:
    """The test as it is for "spirv" or for "dxil"."""
    case = Case(path)
    for line, text in read_directives(path):
        if restricted := ONE_TARGET.fullmatch(text):
            case.named_targets.add(restricted[1])
            if restricted[1] != target:
                continue
            text = restricted[2]
        elif target != "dxil" and text.startswith(("lists ", "omits ")):
            continue
        try:
            parse_directive(case, line, text)
        except (ValueError, IndexError, struct.error) as error:
            raise Failure(f"{path}:{line}: bad directive: {error}") from error
    if target == "dxil":
        case.flags = [flag for flag in case.flags if not flag.startswith(VULKAN_VERSION_FLAGS)]
    case.compiles = case.compiles or [Compile("cs_6_6", "main")]
    for _, slot, _, values in case.expectations:
        if slot and all(resource.slot != slot for resource in case.resources):
            # Not zeroes, so that a store which never happens cannot pass for a zero.
            case.resources.append(Resource("buffer", slot, [], b"\xcd" * len(pack(values))))
    return case


def matches(expected: Value, actual: float, tolerance: float) -> bool:
    if expected.number is None:
        return True
    if expected.code not in "efd":
        return actual == expected.number
    if math.isnan(expected.number):
        return math.isnan(actual)
    (rounded,) = struct.unpack("<" + expected.code, pack([expected]))
    return math.isclose(actual, rounded, rel_tol=tolerance, abs_tol=tolerance)


def check_listing(case: Case, listing: str) -> None:
    for line, is_wanted, pattern in case.listed:
        if bool(re.search(pattern, listing)) != is_wanted:
            problem = "lacks" if is_wanted else "has"
            raise Failure(f"{case.path}:{line}: the listing {problem} {pattern}\n{listing}")


def check_results(case: Case, results: Results) -> None:
    problems = []
    for line, slot, offset, values in case.expectations:
        data = results.resources[slot] if slot else results.target
        layout = "<" + "".join(value.code for value in values)
        if offset + struct.calcsize(layout) > len(data):
            raise Failure(f"{case.path}:{line}: more values are expected than there are")
        for index, actual in enumerate(struct.unpack_from(layout, data, offset)):
            if not matches(values[index], actual, case.tolerance):
                problems.append(f"{case.path}:{line}: value {index} is {actual}, "
                                f"expected {values[index].number}")
    if problems:
        raise Failure("\n".join(problems))

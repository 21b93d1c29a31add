#!/usr/bin/env python3
"""Shows how time and memory grow when generated shaders, and their SPIR-V, grow tenfold."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


def shader(body: str, before: str = "") -> str:
    return (
        f"RWStructuredBuffer<uint> data;\n{before}\n[numthreads(1, 1, 1)] void main() {{\n"
        f"uint x = data[0];\n{body}\ndata[0] = x;\n}}\n"
    )


def lines(pattern: str, count: int) -> str:
    """The pattern for each number from 1, which `#` stands for; `@` is the number before."""
    return "".join(
        pattern.replace("#", str(i + 1)).replace("@", str(i)) + "\n" for i in range(count)
    )


def directives(pattern: str, count: int) -> str:
    """Likewise, with `%` for the sign that starts a directive."""
    return lines(pattern, count).replace("%", "#")


def each(statement: str, declaration: str = "") -> Callable[[int], str]:
    return lambda n: shader(lines(statement, n), lines(declaration, n))


def members(member: str, head: str, use: str) -> Callable[[int], str]:
    return lambda n: shader(lines(use, n), f"{head} {{\n{lines(member, n)}}};")


def carried(mark: str, use: str) -> Callable[[int], str]:
    """A loop whose variables hand a value on, by one in each iteration."""
    return lambda n: shader(
        f"uint v0 = x;{lines('uint v# = #;', n)} for (; x; x--) {{"
        + "".join(f"v{i + 1} = v{i} * 3;\n" for i in reversed(range(n)))
        + f"v0 = {mark}; }} {use.replace('#', str(n))}",
        "StructuredBuffer<uint> buffers[4];",
    )


# Each has the larger of its two sizes.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "statements": (20_000, each("x = x * 3 + data[x & 7];")),
    "long-sum": (20_000, lambda n: shader("x = x" + " + data[x + 1]" * n + ";")),
    "else-if-chain": (900, lambda n: shader(lines("if (x == #) x = data[@]; else", n) + ";")),
    "branches": (10_000, each("if (data[#] > x) x += #;")),
    "returns": (900, each("if (data[#] > x) return; x += #;")),
    "cases": (
        10_000,
        lambda n: shader(f"switch (x) {{{lines('case #: x = data[@]; break;', n)}}}"),
    ),
    "locals": (
        20_000,
        lambda n: shader(f"uint v0 = x;{lines('uint v# = v@ * x + #;', n)} x = v{n};"),
    ),
    "changing-locals": (
        5_000,
        lambda n: shader(lines("uint v# = x; if (data[#]) v# = #;", n) + lines("x ^= v#;", n)),
    ),
    "loops": (5_000, each("for (uint i# = 0; i# < x; i#++) x ^= data[i#];")),
    "precise-chain": (8_000, carried("x", "precise float p = v# * 0.1; x = p;")),
    "non-uniform-chain": (8_000, carried("NonUniformResourceIndex(x)", "x = buffers[v#][0];")),
    "unrolled-loops": (2_000, each("[unroll] for (uint i = 0; i < 16; i++) x += data[x + i];")),
    "long-unroll": (
        4_000,
        lambda n: shader(f"[unroll] for (uint i = 0; i < {n}; i++) x += data[x + i];"),
    ),
    "stores": (20_000, each("data[#] = data[x + #];")),
    "local-arrays": (3_000, each("uint a#[3] = {x, 1, 2}; x = a#[x & 1];")),
    "array-elements": (
        1_000,
        lambda n: shader(
            f"uint a[{n + 1}]; a[0] = x;{lines('a[#] = a[@] * x + 1;', n)} x = a[{n}];"
        ),
    ),
    "unused-functions": (30_000, each("", "uint f#(uint a) { return a * #; }")),
    "called-functions": (10_000, each("x = f#(x);", "uint f#(uint a) { return data[a] * #; }")),
    "constant-argument": (
        10_000,
        lambda n: shader(
            "x = f(x, 3);",
            f"uint f(uint a, uint k) {{{lines('if (data[#] > a) a += k; a ^= k;', n)} return a; }}",
        ),
    ),
    "call-chain": (
        2_000,
        lambda n: shader(
            f"x = f{n}(x);",
            "uint f0(uint a) { return a; }\n"
            + lines("uint f#(uint a) { return f@(a * 3) + data[a]; }", n),
        ),
    ),
    "overloads": (
        2_000,
        each("x += f((S#)x);", "struct S# { uint a; }; uint f(S# s) { return s.a * #; }"),
    ),
    "namespaces": (10_000, each("x += n#::k;", "namespace n# { static const uint k = #; }")),
    "instances": (
        10_000,
        lambda n: shader(
            lines("x = f<#>(x);", n), "template <uint K> uint f(uint a) { return data[a + K]; }"
        ),
    ),
    "specialisations": (
        10_000,
        lambda n: shader(
            lines("x += S<#>::k;", n),
            (
                "template <uint K> struct S;"
                + lines("template <> struct S<#> { static const uint k = #; };", n)
            ),
        ),
    ),
    "enumerators": (30_000, members("E#,", "enum E", "x ^= E#;")),
    "fields": (
        10_000,
        lambda n: shader(
            f"S s = {{{lines('data[#],', n)}}};{lines('x ^= s.m#;', n)}",
            f"struct S {{{lines('uint m#;', n)}}};",
        ),
    ),
    "bit-fields": (
        10_000,
        lambda n: shader(
            f"S s = (S)x;{lines('x ^= s.m#;', n)}", f"struct S {{{lines('uint m# : 4;', n)}}};"
        ),
    ),
    "constants": (4_000, members("uint m#;", "cbuffer C", "x ^= m#;")),
    "packed-constants": (4_000, members("uint m# : packoffset(c@);", "cbuffer C", "x ^= m#;")),
    "statics": (10_000, each("s# += x; x ^= s#;", "static uint s# = data[#];")),
    "static-locals": (10_000, each("static uint s# = x; x ^= s#++;")),
    "groupshared": (4_000, each("g# = x; x ^= g#;", "groupshared uint g#;")),
    "resources": (10_000, each("x ^= b#[x];", "StructuredBuffer<uint> b#;")),
    "registers": (10_000, each("x ^= b#[x];", "StructuredBuffer<uint> b# : register(t#);")),
    "spaces": (10_000, each("x ^= b#[x];", "StructuredBuffer<uint> b# : register(space#);")),
    "macros": (100_000, lambda n: shader(f"x = M{n};", directives("%define M# #", n))),
    "conditions": (50_000, lambda n: shader(directives("%if # > 9\nx += #;\n%else\n%endif", n))),
    "pragmas": (
        10_000,
        lambda n: shader(
            directives('%pragma dxc diagnostic ignored "-Wconversion"\nx += uint2(x, #);', n)
        ),
    ),
    "table": (
        60_000,
        lambda n: shader("x = table[x];", f"static const uint table[] = {{{lines('#,', n)}}};"),
    ),
    "table-lookups": (
        20_000,
        lambda n: shader(
            lines("if (table[@] > 1) x += data[x];", n),
            f"static const uint table[] = {{{lines('#,', n)}}};",
        ),
    ),
}
# The readers take what `spirv` and `dis` have written.
COMMANDS = {
    "spirv": "-T cs_6_0 -spirv a.hlsl -Fo a.spv",
    "dxil": "-T cs_6_0 a.hlsl -Fo out",
    "wgsl": "-T cs_6_0 -wgsl a.hlsl -Fo out",
    "val": "val a.spv",
    "dis": "dis a.spv -o a.spvasm",
    "as": "as a.spvasm -o out",
    "reflect": "reflect a.spv",
    "translate": "wgsl a.spv -o out",
}


class Cost(NamedTuple):
    milliseconds: float  # of processor time
    megabytes: float
    refusal: str


def run(umber: str, command: str, folder: str) -> Cost:
    """GNU time starts the command, so that this script's memory is not counted."""
    words = ["/usr/bin/time", "-f", "%M", umber, *COMMANDS[command].split()]
    with subprocess.Popen(
        words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as child:
        said = child.stderr.read() if child.stderr else ""
        _, status, usage = os.wait4(child.pid, 0)
    error = re.search(r"error: (.*)|(signal.*)", said) if status else None
    milliseconds = (usage.ru_utime + usage.ru_stime) * 1000
    return Cost(milliseconds, int(said.split()[-1]) / 1024, error[0] if error else "")


def measure(umber: str, source: str, commands: list[str], runs: int) -> list[Cost]:
    """The least of some runs of each command."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.hlsl").write_text(source, encoding="utf-8")
        run(umber, "spirv", folder)
        run(umber, "dis", folder)
        return [min(run(umber, command, folder) for _ in range(runs)) for command in commands]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--umber", type=Path, default="build/umber")
    parser.add_argument("--only", default="", metavar="REGEX", help="of SHAPE.COMMAND")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    umber = str(options.umber.resolve())
    for name, (size, generate) in SHAPES.items():
        commands = [command for command in COMMANDS if re.search(options.only, f"{name}.{command}")]
        if not commands:
            continue
        costs = (measure(umber, generate(n), commands, options.runs) for n in (size // 10, size))
        for command, small, large in zip(commands, *costs):
            print(
                f"{name + '.' + command:28} {size:7}"
                f" {large.milliseconds:8.1f} ms {large.milliseconds / small.milliseconds:5.1f}x"
                f" {large.megabytes:6.0f} MiB {large.megabytes / small.megabytes:5.1f}x"
                f"  {large.refusal[:70]}",
                flush=True,
            )


if __name__ == "__main__":
    main()

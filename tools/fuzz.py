#!/usr/bin/env python3
"""Runs one fuzz target of tests/fuzz, from seeds that it makes of the project's tests."""

from __future__ import annotations

import argparse
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = ROOT / "tests"
VULKAN = "-fspv-target-env=vulkan1.3"

ROOT_SIGNATURES = (
    "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS), CBV(b0)",
    "RootConstants(num32BitConstants = 4, b3, space = 2, visibility = SHADER_VISIBILITY_PIXEL)",
    "DescriptorTable(UAV(u0, offset=4), SRV(t2, numDescriptors = unbounded, flags = DATA_STATIC))",
    "DescriptorTable(Sampler(s1, numDescriptors = 2)), SRV(t0, flags = DATA_VOLATILE), UAV(u1)",
    "StaticSampler(s0, filter = FILTER_ANISOTROPIC, mipLODBias = -0.5f, maxAnisotropy = 8)",
)


def shaders(*flags: str) -> Iterator[bytes]:
    """Each shader test, without its comments, after a line with the flags of one compile."""
    for path in sorted(TESTS.glob("shaders/*/*.hlsl")):
        text = path.read_text(encoding="utf-8")
        own_flags = re.findall(r"//! flags (.*)", text)
        code = re.sub(r'#include "(.*)"', lambda match: included(match[1]), text)
        code = re.sub(r"\s*//.*", "", code)
        for compile_line in re.findall(r"//! compile (.*)", text) or ["cs_6_6"]:
            stage = "-T " + compile_line.replace(" ", " -E ")
            yield f"{' '.join([stage, *own_flags, *flags])}\n{code}".encode()


def included(name: str) -> str:
    path = TESTS / "shaders" / Path(name).name
    return path.read_text(encoding="utf-8") if path.is_file() else ""


def output_of(command: list[str], given: bytes) -> bytes:
    return subprocess.run(command, input=given, capture_output=True, check=False).stdout


def objects(umber: str, *flags: str) -> Iterator[bytes]:
    for shader in shaders(*flags):
        line, _, code = shader.partition(b"\n")
        yield output_of([umber, *line.decode().split(), "-", "-Fo", "-"], code)


def containers(umber: str) -> Iterator[bytes]:
    """The last is of an old form, whose reflection comes from its code."""
    yield from objects(umber)
    code = b"float a, b[4]; float main(uint i : I) : SV_Target { return b[i + 1]; }"
    yield output_of([umber, "-Tps_6_0", "-validator-version", "1.4", "-", "-Fo", "-"], code)


def debug_files(umber: str) -> Iterator[bytes]:
    """Small ones, in each form."""
    code = b'[RootSignature("CBV(b0)")] float main(float a : A) : SV_Target { return a * N; }'
    for flags in ("-Fd -", "-Qsource_in_debug_module -Fd -", "-Fo -", "-Qpdb_in_private -Fo -"):
        yield output_of([umber, "-Tps_6_0", "-DN=2", "-Zi", "-", *flags.split()], code)


def spirv_texts() -> Iterator[bytes]:
    return (path.read_bytes() for path in sorted(TESTS.glob("**/*.spvasm")))


def spirv_modules(umber: str) -> Iterator[bytes]:
    yield from objects(umber, "-spirv", VULKAN)
    yield from (output_of([umber, "as", "-", "-o", "-"], text) for text in spirv_texts())


def command_lines(umber: str) -> Iterator[bytes]:
    """A line for each flag that some --help names, and one that varies a macro."""
    for tool in ([], ["val"], ["as"], ["dis"], ["wgsl"]):
        for flag in re.findall(rb"^ +(-\S+)", output_of([umber, *tool, "--help"], b""), re.M):
            start = b"" if tool else b"-T ps_6_6 -spirv " if b"-f" in flag else b"-T ps_6_6 "
            yield start + flag + b"\n" + start + flag + b" 1\n"
    yield b'-T ps_6_0 "a b.hlsl" -vary A=0,1 -Fo a_{A}.dxil\n'


SEEDS: dict[str, Callable[[str], Iterator[bytes]]] = {
    "hlsl_to_spirv": lambda _: shaders(VULKAN),
    "hlsl_to_dxil": lambda _: shaders(),
    "hlsl_to_wgsl": lambda _: shaders(),
    "analysis": lambda _: shaders(),
    "spirv_binary": spirv_modules,
    "spirv_text": lambda _: spirv_texts(),
    "dxil_container": containers,
    "pdb": debug_files,
    "root_signature": lambda _: (text.encode() for text in ROOT_SIGNATURES),
    "command_line": command_lines,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("target", choices=SEEDS)
    parser.add_argument("--build", type=Path, default=ROOT / "build-fuzz")
    parser.add_argument("--seconds", type=int, default=0, help="the default is no limit")
    parser.add_argument("--fresh", action="store_true", help="use and keep no earlier corpus")
    options, more = parser.parse_known_args()

    folder = options.build / ("fuzzing-fresh" if options.fresh else "fuzzing") / options.target
    if options.fresh:
        shutil.rmtree(folder, ignore_errors=True)
    corpus = folder / "corpus"
    if not corpus.exists():
        corpus.mkdir(parents=True)
        for index, seed in enumerate(SEEDS[options.target](str(options.build / "umber"))):
            if seed:
                (corpus / f"seed{index}").write_bytes(seed)

    dictionary = TESTS / "fuzz" / f"{options.target}.dict"
    return subprocess.call(
        [
            options.build / "tests" / "fuzz" / f"{options.target}_fuzz",
            corpus,
            f"-max_total_time={options.seconds}",
            f"-artifact_prefix={folder}/",
            "-timeout=60",
            "-rss_limit_mb=4096",
            "-max_len=16384",
            "-print_final_stats=1",
            "-entropic=0",  # With so many edges, that schedule takes most of the time.
            *([f"-dict={dictionary}"] if dictionary.exists() else []),
            *more,
        ]
    )


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Runs shader tests: compiles each, compares its diagnostics, then has its target judge it."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import dxil_target
import reader_target
import spirv_target
import wgsl_target
from case import Case, Diagnostic, Failure, check_listing, check_results, read_case
from dxil import stages

OPTIMISATION_LEVELS = ("-O3", "-Od")
DIAGNOSTIC = re.compile(r"^(?:.*?:(\d+):\d+: |umber: )?(?:fatal )?(error|warning): (.*)$",
                        re.MULTILINE)


def check_diagnostics(case: Case, said: str, any_wording: bool) -> None:
    """Every diagnostic must be expected, and every expected one given."""
    given = [Diagnostic(int(line or 0), severity, text)
             for line, severity, text in DIAGNOSTIC.findall(said)]
    for line, severity, text in case.diagnostics:
        if not any(one[:2] == (line, severity) and (any_wording or text in one.text)
                   for one in given):
            raise Failure(f"{case.path}:{line}: no {severity} that says '{text}'\n{said}")
    if {one[:2] for one in given} - {one[:2] for one in case.diagnostics}:
        raise Failure(f"{case.path}: unexpected diagnostics\n{said}")


def compile_case(case: Case, flags: list[str], folder: Path,
                 options: argparse.Namespace) -> list[Path]:
    """Returns the outputs: none, if the test expects a refusal."""
    refused = case.is_refused()
    outputs = []
    said = ""
    for index, (profile, entry) in enumerate(case.compiles):
        output = folder / f"{index}{''.join(flags)}"
        command = [options.compiler, "-T", profile, *(["-E", entry] if entry else []), *flags,
                   *case.flags, case.path, "-Fo", output]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                              check=False)
        said += done.stderr
        status = min(done.returncode, 1) if options.other_compiler else done.returncode
        if status != int(refused) or output.exists() == refused:
            raise Failure(f"{case.path}: {profile} ended with {done.returncode}\n{said}")
        outputs.append(output)
    check_diagnostics(case, said, options.other_compiler)
    return [] if refused else outputs


def check_listings(case: Case, level: str, outputs: list[Path],
                   options: argparse.Namespace) -> None:
    if case.listed and level == OPTIMISATION_LEVELS[0] and not options.other_compiler:
        check_listing(case, "".join(spirv_target.judge([options.compiler, "dis", output])
                                    for output in outputs))


def run_dxil(case: Case, level: str, folder: Path, options: argparse.Namespace) -> None:
    containers = compile_case(case, [level], folder, options)
    for container in [] if options.other_compiler else containers:
        dxil_target.validate(container, options.compiler)
    check_listings(case, level, containers, options)
    if not case.expectations or not containers:
        return
    if dxil_target.can_run(case):
        check_results(case, stages.execute(case, list(map(dxil_target.disassemble, containers))))
    elif dxil_target.is_own(case):
        raise Failure(f"{case.path}: the interpreter cannot run these stages")
    else:
        print(f"{case.path} is not run as DXIL, for its stages")


def has_dawn(options: argparse.Namespace) -> bool:
    """Dawn needs conda-forge's lavapipe."""
    return bool((options.judges / "conda-meta").exists())


def run_wgsl(case: Case, level: str, folder: Path, options: argparse.Namespace) -> None:
    try:
        modules = compile_case(case, [level, *wgsl_target.FLAGS], folder, options)
    except Failure as failure:
        if wgsl_target.is_own(case) or not wgsl_target.LIMIT.search(str(failure)):
            raise
        print(f"{case.path} is beyond WGSL")
        return
    if case.expectations and has_dawn(options):
        check_results(case, wgsl_target.execute(case, modules, options.judges))


def run_reader(case: Case, level: str, folder: Path, options: argparse.Namespace) -> None:
    modules = compile_case(case, [level, *reader_target.FLAGS], folder, options)
    texts = [text for module in modules
             if (text := reader_target.translate(module, options.compiler))]
    if len(texts) < len(modules):
        print(f"{case.path} is beyond WGSL from SPIR-V")
    elif has_dawn(options):
        check_results(case, wgsl_target.execute(case, texts, options.judges))


@contextlib.contextmanager
def judged_as(target: str) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        raise Failure(f"as {target}: {failure}") from failure


def run_case(path: Path, level: str, options: argparse.Namespace) -> None:
    case, dxil_case = read_case(path, "spirv"), read_case(path, "dxil")
    if not case.expects_something() and not dxil_case.expects_something():
        raise Failure(f"{path}: the test expects nothing")
    with tempfile.TemporaryDirectory() as folder:
        if wgsl_target.is_own(case):
            run_wgsl(case, level, Path(folder), options)
            return
        if dxil_target.is_own(case) or dxil_target.applies(dxil_case):
            with judged_as("DXIL"):
                run_dxil(dxil_case, level, Path(folder), options)
        elif case.expectations:
            print(f"{path} is for Vulkan alone")
        if dxil_target.is_own(case):
            return
        modules = compile_case(case, [level, *spirv_target.FLAGS], Path(folder), options)
        for module in modules:
            spirv_target.validate(case, module)
        check_listings(case, level, modules, options)
        if case.expectations:
            results = spirv_target.execute(case, modules, options.executor, options.judges)
            check_results(case, results)
        if wgsl_target.applies(case) and not options.other_compiler:
            with judged_as("WGSL"):
                run_wgsl(case, level, Path(folder), options)
            with judged_as("WGSL from SPIR-V"):
                run_reader(case, level, Path(folder), options)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", type=Path, default="build/umber")
    parser.add_argument("--executor", type=Path, default="build/tests/vulkan-executor")
    parser.add_argument("--judges", type=Path, default=Path.home() / ".cache/umber/judges")
    parser.add_argument("--other-compiler", action="store_true",
                        help="the compiler is not umber: ignore its wording, and skip -Od")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    os.environ["PATH"] = f"{options.judges / 'bin'}{os.pathsep}{os.environ['PATH']}"

    failures = 0
    for path in options.files:
        for level in OPTIMISATION_LEVELS[:1] if options.other_compiler else OPTIMISATION_LEVELS:
            try:
                run_case(path, level, options)
            except Failure as failure:
                print(f"FAILED {path} at {level}\n{failure}")
                failures += 1
                break
    print(f"{len(options.files) - failures} of {len(options.files)} passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

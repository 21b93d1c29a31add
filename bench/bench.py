#!/usr/bin/env python3
"""Times umber beside a peer that takes dxc's flags, on a folder of shaders. Linux and macOS only.

    bench/bench.py FOLDER --peer dxc --flags='-spirv -I .'

Each NAME.hlsl, NAME.vert and so on is tried with the profile that its name suggests, and is kept if
the peer compiles it. --jobs takes a file instead, with the flags of one job on each line.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

STAGES = {
    "vs": "vert",
    "ps": "frag",
    "cs": "comp",
    "gs": "geom",
    "hs": "tesc",
    "ds": "tese",
    "ms": "mesh",
    "as": "task",
}
SLICES = 8
SETTLING_TIME = 3  # seconds, after which a batch trusts the time of a file
Job = list[str]


@dataclass
class Timing:
    job: Job
    ours: float
    theirs: float


def guess_stage(path: Path) -> str | None:
    for stage, extension in STAGES.items():
        names_it = re.search(rf"{stage.upper()}(_|$)|[._]{stage}$", path.stem)
        if path.suffix == f".{extension}" or (path.suffix == ".hlsl" and names_it):
            return stage
    return None


def find_jobs(model: str) -> list[Job]:
    files = sorted(path for path in Path().rglob("*") if path.is_file())
    return [["-T", f"{stage}_{model}", str(path)] for path in files if (stage := guess_stage(path))]


def run(command: list[str]) -> float | None:
    """Returns the seconds that the command took, or None if it failed."""
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, os.environ, file_actions=quiet), 0)
    return time.perf_counter() - start if status == 0 else None


def best_of(runs: int, command: list[str]) -> float | None:
    times = [run(command) for _ in range(runs)]
    return None if None in times else min(seconds for seconds in times if seconds is not None)


def peak_megabytes(command: list[str]) -> str:
    # A child of this process would start with this process's peak, so a small program starts it.
    timer = shutil.which("time")
    if timer is None or sys.platform != "linux":
        return "unknown (it needs GNU time)"
    report = subprocess.run([timer, "-f", "%M", *command], capture_output=True, check=False)
    return f"{int(report.stderr.split()[-1]) / 1024:.1f} MB"


def time_jobs(umber: str, peer: str, jobs: list[Job], runs: int) -> list[Timing]:
    """Goes through all the jobs each time, so that one pause of the host spoils only one run."""
    timings = []
    for job in jobs:
        theirs = run([peer, *job])
        if theirs is None:
            continue
        ours = run([umber, *job])
        if ours is None:
            print(f"only the peer compiles: {shlex.join(job)}")
        else:
            timings.append(Timing(job, ours, theirs))
    for timing in timings * (runs - 1):
        timing.theirs = min(timing.theirs, run([peer, *timing.job]) or timing.theirs)
        timing.ours = min(timing.ours, run([umber, *timing.job]) or timing.ours)
    return timings


def report_processes(umber: str, peer: str, timings: list[Timing]) -> None:
    ours = sum(timing.ours for timing in timings) / len(timings)
    theirs = sum(timing.theirs for timing in timings) / len(timings)
    print(f"{len(timings)} jobs, a process each: {ours * 1e3:.2f} ms beside {theirs * 1e3:.1f} ms")
    print(f"  in all: {theirs / ours:.1f}x")
    worst = min(timings, key=lambda timing: timing.theirs / timing.ours)
    slow = [timing.theirs / timing.ours for timing in timings if timing.theirs > 0.05]
    if slow:
        mean = statistics.geometric_mean(slow)
        print(f"  the {len(slow)} over 50 ms: {mean:.1f}x in the mean, {min(slow):.1f}x at least")
    print(f"  at worst: {worst.theirs / worst.ours:.1f}x, for {worst.job[-3]}")
    largest = max(timings, key=lambda timing: timing.theirs).job
    print(
        f"  peak memory on the peer's slowest, {largest[-3]}: "
        f"{peak_megabytes([umber, *largest])} beside {peak_megabytes([peer, *largest])}"
    )


def run_batch(command: list[str]) -> float:
    return run([*command, "--force"]) or sys.exit("the batch failed")


def run_cold(command: list[str], jobs: list[Job]) -> float:
    for job in jobs:
        Path(job[job.index("-Fo") + 1]).unlink(missing_ok=True)
    return run_batch(command)


def report_batch(umber: str, peer: str, jobs: list[Job], file: Path, threads: int) -> None:
    """Times our whole batch between slices of the peer's jobs, so that both meet the same noise."""
    file.write_text("".join(shlex.join(job) + "\n" for job in jobs))
    batch = [umber, "batch", str(file)]
    alone = together = replacing = theirs = 0.0
    for part in range(SLICES):
        alone += run_cold([*batch, "-j1"], jobs) / SLICES
        together += run_cold([*batch, f"-j{threads}"], jobs) / SLICES
        replacing += run_batch([*batch, f"-j{threads}"]) / SLICES
        with ThreadPoolExecutor(threads) as pool:
            times = pool.map(run, ([peer, *job] for job in jobs[part::SLICES]))
        # The peer is not charged for a thread that idles at the end of a slice.
        theirs += sum(filter(None, times)) / threads
    print(f"one cold batch on {threads} threads: {together:.2f} s beside {theirs:.1f} s")
    print(f"  beside the peer, {threads} at a time: {theirs / together:.1f}x")
    print(f"  replacing its outputs: {replacing:.2f} s, {theirs / replacing:.1f}x")
    print(f"  beside one thread: {alone / together:.2f}x")
    print(f"  peak memory: {peak_megabytes([*batch, '--force', f'-j{threads}'])}")
    time.sleep(SETTLING_TIME)
    again = best_of(SLICES, [*batch, f"-j{threads}"]) or sys.exit("the batch failed")
    print(f"  with nothing changed: {again * 1e3:.1f} ms, 1/{together / again:.0f} of that")


def find_program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        sys.exit(f"there is no program {name}")
    return os.path.abspath(found)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="where the compilers run")
    parser.add_argument("--peer", default="dxc")
    parser.add_argument("--umber", default=str(Path(__file__).parent.parent / "build/umber"))
    parser.add_argument("--flags", default="", help="for every job")
    parser.add_argument("--jobs", type=Path, help="each line ends with its input")
    parser.add_argument("--model", default="6_6", help="of guessed profiles")
    parser.add_argument("--runs", type=int, default=3, help="of each job; the fastest counts")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()

    umber, peer = find_program(options.umber), find_program(options.peer)
    lines = options.jobs.read_text().splitlines() if options.jobs else []
    os.chdir(options.folder)
    jobs = [shlex.split(line) for line in lines if line.strip()] or find_jobs(options.model)
    with tempfile.TemporaryDirectory() as scratch:
        flags = shlex.split(options.flags)
        jobs = [[*flags, *job, "-Fo", f"{scratch}/{i}.out"] for i, job in enumerate(jobs)]
        timings = time_jobs(umber, peer, jobs, options.runs)
        if not timings:
            sys.exit("there is no job that both compile")
        report_processes(umber, peer, timings)
        kept = [timing.job for timing in timings]
        report_batch(umber, peer, kept, Path(scratch, "jobs"), options.threads)


if __name__ == "__main__":
    main()

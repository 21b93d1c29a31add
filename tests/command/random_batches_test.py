"""After random edits, flags and orders of jobs, a batch gives what separate runs do.

That is: the same bytes, the same warnings with the right counts, and the same errors. A second run
must then compile nothing, and an output whose bytes are the same must stay untouched.
"""

from __future__ import annotations

import os
import random
import re
import shutil
import subprocess
import unittest
from collections import Counter

from desk import UMBER, Desk

SEEDS = int(os.environ.get("UMBER_SEEDS", "4"))
STEPS, JOB_COUNT = 12, 7
FOLDERS = ("first", "second", "last")
HEADERS = ("base.h", "light.h", "fog.h")  # each may include those before it
SOURCES = ("a.hlsl", "b.hlsl", "c.hlsl")
FLAGS = ("-spirv", "-wgsl", "-Od", "-Zi", "-w", "-WX", "-DLEVEL=1", "-DLEVEL=2", "-DUNUSED",
         "-HV 2018", "-I first", "-I second", "@flags")
OUTPUTS = ("-Fh", "-Fc", "-MF", "-Fe")
Job = tuple[str, ...]
Reports = dict[Job, tuple[int, str]]  # the status and the messages


def warnings_in(text: str) -> list[str]:
    return re.findall(r"(?m)^(?:\S+ )?warning: .*", text)


class RandomBatches(Desk):
    chance: random.Random
    jobs: list[Job]

    def header(self, name: str) -> str:
        pick, stem = self.chance.choice, name[:-2]
        includes = [f"#include <{other}>" for other in HEADERS[:HEADERS.index(name)]]
        return "\n".join([
            "#pragma once",
            *self.chance.sample(includes, self.chance.randint(0, len(includes))),
            pick(["", "// a comment", "#warning look", "#if LEVEL > 1\n#warning high\n#endif"]),
            pick([""] * 6 + ["#if LEVEL == 1\n#error low\n#endif", "int unused() { return no; }"]),
            f"#if __has_include(<extra.h>) || LEVEL == {pick('012')}",
            f"float {stem}(float x) {{ return x * {pick('234')}; }}",
            "#else",
            f"float {stem}(float x) {{ return {pick(['x + 1', 'x.xx', 'sin(x)'])}; }}",
            "#endif",
        ])

    def source(self) -> str:
        used = self.chance.sample(HEADERS, self.chance.randint(1, len(HEADERS)))
        calls = " + ".join(f"{name[:-2]}(x)" for name in used)
        return ("".join(f"#include <{name}>\n" for name in used) +
                f"float main(float x : X) : SV_Target {{ return {calls}; }}")

    def job(self, name: int) -> Job:
        flags = " ".join(self.chance.sample(FLAGS, self.chance.randint(0, 4))).split()
        more = self.chance.sample(OUTPUTS, self.chance.randint(0, 2))
        return ("-T", "ps_6_0", *flags, "-I", "last", self.chance.choice(SOURCES),
                *(word for flag in ("-Fo", *more) for word in (flag, f"out/{name}{flag}")))

    def change_something(self) -> None:
        chance = self.chance
        header, outputs = chance.choice(HEADERS), sorted(self.folder.glob("out/*"))
        kind = chance.randrange(9)
        if kind <= 1:
            self.given(f"{chance.choice(FOLDERS)}/{header}", self.header(header))
        elif kind == 2:
            for name in (f"{chance.choice(FOLDERS[:-1])}/{header}", "last/extra.h"):
                (self.folder / name).unlink(missing_ok=True)
        elif kind == 3:
            self.given(chance.choice([*SOURCES, "last/extra.h"]), self.source())
        elif kind == 4:
            self.given("flags", chance.choice(FLAGS[:-1]))
        elif kind == 5:
            index = chance.randrange(JOB_COUNT)
            self.jobs[index] = self.job(index)
        elif kind == 6 and outputs:
            chance.choice(outputs).unlink()
        elif kind == 7 and outputs:
            output = chance.choice(outputs)
            output.write_bytes(output.read_bytes()[::-1])

    def outputs(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.glob("out/*")}

    def run_separately(self, jobs: list[Job]) -> tuple[dict[str, bytes], Reports]:
        """Starts from a copy of the outputs, and puts the real ones back."""
        out, aside = self.folder / "out", self.folder / "aside"
        shutil.copytree(out.rename(aside), out)
        runs = {job: subprocess.run([UMBER, *job], cwd=self.folder, capture_output=True, text=True,
                                    check=False) for job in jobs}
        outputs = self.outputs()
        shutil.rmtree(out)
        aside.rename(out)
        return outputs, {job: (run.returncode, run.stderr) for job, run in runs.items()}

    def check_messages(self, jobs: list[Job], alone: Reports) -> None:
        said = self.said
        expected: Counter[str] = Counter()
        for line, job in enumerate(jobs, 1):
            status, messages = alone[job]
            if status == 0:
                expected.update(set(warnings_in(messages)))
                continue
            report = f"{messages}jobs:{line}: error: this job failed: {' '.join(job)}\n"
            self.assertIn(report, said)
            said = said.replace(report, "")
        counted: Counter[str] = Counter()
        for text, more in re.findall(r"(?s)(.*?)jobs:\d+: note: in this job(?: and (\d+))?", said):
            counted.update(dict.fromkeys(warnings_in(text), 1 + int(more or 0)))
        self.assertEqual(counted, expected)

    def check_batch(self) -> None:
        jobs = self.chance.sample(self.jobs, self.chance.randint(JOB_COUNT - 1, JOB_COUNT))
        self.given("jobs", "\n".join(" ".join(job) for job in jobs))
        expected, alone = self.run_separately(jobs)
        same = [self.folder / "out" / name for name, data in self.outputs().items()
                if expected[name] == data]
        times = [path.stat().st_ctime_ns for path in same]
        failed = sum(status != 0 for status, _ in alone.values())
        for says in (f", {failed} failed", f"0 compiled, {failed} failed"):
            self.umber("batch", f"-j{self.chance.randint(1, 4)}", "jobs", status=min(failed, 1),
                       says=says)
            self.assertEqual(self.outputs(), expected)
            self.check_messages(jobs, alone)
        self.assertEqual([path.stat().st_ctime_ns for path in same], times)

    def test_against_separate_runs(self) -> None:
        for seed in range(SEEDS):
            self.setUp()
            self.chance = random.Random(seed)
            self.jobs = [self.job(index) for index in range(JOB_COUNT)]
            (self.folder / "out").mkdir()
            self.given("flags", "")
            for name in HEADERS:
                self.given(f"last/{name}", self.header(name))
            for name in SOURCES:
                self.given(name, self.source())
            for step in range(STEPS):
                with self.subTest(seed=seed, step=step):
                    self.check_batch()
                for _ in range(self.chance.randint(1, 3)):
                    self.change_something()


if __name__ == "__main__":
    unittest.main()

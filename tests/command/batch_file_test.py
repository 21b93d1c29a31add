"""A batch as a build tool: what its file and its command line may say, and what it reports."""

from __future__ import annotations

import os
import pty
import subprocess
import unittest

from desk import UMBER, Desk

LINE = "-T ps_6_0 a.hlsl"


class BatchFile(Desk):
    def setUp(self) -> None:
        super().setUp()
        self.given("a.hlsl", "float main() : SV_Target { return N; }")

    def batch(self, text: str, *options: str, status: int = 0, says: str = "") -> None:
        self.given("jobs", text)
        self.umber("batch", "jobs", *options, status=status, says=says)

    def assert_as_alone(self, name: str, *flags: str) -> None:
        self.assertEqual(self.read(name), self.umber(*LINE.split(), *flags, "-Fo", "-"))

    def test_common_flags(self) -> None:
        self.batch(f"-common -spirv -DN=1\n{LINE} -Fo one\n{LINE} -w -DN=2 -Fo two\n"
                   f"-common {LINE} -vary N=3,4\n-Fo n{{N}}\n"
                   f"-common\n{LINE} -DN=5 -Fo five", says="5 compiled")
        self.assert_as_alone("one", "-spirv", "-DN=1")
        self.assert_as_alone("two", "-spirv", "-DN=2")
        self.assert_as_alone("n4", "-DN=4")
        self.assert_as_alone("five", "-DN=5")
        self.batch(f'\n-common "-DN=1\n{LINE}', status=1,
                   says="jobs: error: in the -common flags of line 2, a quote")

    def test_flags_of_the_command_line(self) -> None:
        self.batch(f"{LINE} -DN=1 -Fo out", "--", "-spirv", "-w", "-DN=2")
        self.assert_as_alone("out", "-spirv", "-DN=2")
        self.umber("batch", "jobs", says="1 compiled")
        self.assert_as_alone("out", "-DN=1")
        self.umber("batch", "jobs", "-spirv", status=2, says="'-spirv'; flags for every job come")

    def test_continued_lines(self) -> None:
        for end in ("\n", "\r\n", " \t\n", " # why\n", "\n  # -spirv \\\n"):
            self.batch(f"{LINE} \\{end}-DN=1 -Fo \\{end}  out \\", "--force", says="1 compiled")
            self.assert_as_alone("out", "-DN=1")
        self.batch(f"{LINE} \\\n# -w\n -DN=1 -Fo a \\\n\n{LINE} \\\n -Fo b", status=1,
                   says="jobs:5: error: this job failed: -T ps_6_0 a.hlsl -Fo b\n1 compiled")

    def test_backslashes_that_continue_nothing(self) -> None:
        ends = ("-I lib\\", "-I \\", "/I \\", "-MT '\\'", "# \\")
        self.batch("".join(f"{LINE} -DN=1 -Fo {i} {end}\n" for i, end in enumerate(ends)),
                   says="5 compiled, 0 failed")

    def test_failed_job_is_spelt_as_a_line(self) -> None:
        line = LINE + r' -I "a b\\" -I c\d\ -D "S=\"x\y\\\"" -MT "#" -E ""'
        self.batch(line, status=1, says=f"jobs:1: error: this job failed: {line}\n")

    def test_folders(self) -> None:
        self.batch(f"{LINE} -vary N=1,2 -Fo out/{{N}}//deep/a -Zi -Fd symbols/all/", "-j2")
        self.assertEqual(self.read("out/2/deep/a")[:4], b"DXBC")
        self.assertEqual(len(list((self.folder / "symbols/all").glob("*.pdb"))), 2)

    def test_each_warning_once(self) -> None:
        self.given("noisy.h", "#warning all\n#if N > 1\n#warning some\n#endif\n")
        for name in ("a.hlsl", "b.hlsl"):
            self.given(name, '#include "noisy.h"\nfloat main() : SV_Target { return N; }')
        self.umber(*LINE.split(), "-DN=2", "-Fo", "alone")
        all_, some = (f"{text}^\n" for text in self.said.split("^\n")[:2])
        expected = (f"{all_}jobs:1: note: in this job and 3 more: {LINE} -Fo 1 -DN=1\n"
                    f"{some}jobs:1: note: in this job and 1 more: {LINE} -Fo 2 -DN=2\n")
        for count in ("4 compiled", "0 compiled"):
            self.batch(f"{LINE} -vary N=1,2,3 -Fo {{N}}\n-T ps_6_0 b.hlsl -DN=0 -Fo b", "-j3")
            self.assertIn(expected + count, self.said)
            self.assertEqual(self.said.count("warning:"), 2)

    def test_shared_compiles(self) -> None:
        jobs = f"{LINE} -vary N=1,2 -vary UNUSED=1,2,3 -Fo {{N}}_{{UNUSED}}"
        self.batch(jobs, "-j1", says="6 compiled, 0 failed; 4 shared")
        self.assert_as_alone("2_3", "-DN=2")

    def test_cache_limit(self) -> None:
        self.given("a.hlsl", f"float main() : SV_Target {{ return N; }} // {'x' * 2_000_000}")
        for count in (2, 0):  # the source is too large to be kept, so each job reads it
            self.batch(f"{LINE} -vary N=1,2 -Fo {{N}}", "--cache-limit=1", says=f"{count} compiled")
            self.assert_as_alone("2", "-DN=2")

    def test_progress(self) -> None:
        self.given("jobs", f"{LINE} -vary N=1,2,3 -Fo {{N}}")
        screen, terminal = pty.openpty()
        subprocess.run([UMBER, "batch", "jobs"], cwd=self.folder, stderr=terminal, check=True)
        shown = b""
        while b"failed" not in shown:
            shown += os.read(screen, 4096)
        os.close(screen)
        os.close(terminal)
        self.assertRegex(shown, rb"^\[1/3\] \d+:\d\d left.*\r +\r3 compiled")

    def test_help(self) -> None:
        self.assertRegex(self.umber("batch", "--help"), rb"(?s)--watch.*-vary.*-common")
        for wrong in (["--state"], ["--state=a", "--no-state"], ["other"], ["--cache-limit=0"]):
            self.umber("batch", "jobs", *wrong, status=2, says="Usage: umber batch")


if __name__ == "__main__":
    unittest.main()

"""The command works within a build farm's limits, and on its pipes. For Linux."""

from __future__ import annotations

import os
import resource
import select
import subprocess
import time
import unittest
from collections.abc import Callable

from desk import UMBER, Desk

SOURCE = "float main() : SV_Target { return 1; }"
IS_SANITISED = b"__sanitizer_" in UMBER.read_bytes()


def address_space(size: int) -> Callable[[], None]:
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))


class Surroundings(Desk):
    @unittest.skipIf(IS_SANITISED, "a sanitiser reserves terabytes")
    def test_pipe_in_little_memory(self) -> None:
        for padding in (0, 3_000_000):
            shader = self.umber("-T", "ps_6_0", "-", "-Fo", "-",
                                preexec_fn=address_space(100 << 20),
                                input=(" " * padding + SOURCE).encode())
            self.assertEqual(shader[:4], b"DXBC")

    @unittest.skipIf(IS_SANITISED, "a sanitiser reserves terabytes")
    def test_many_threads_in_little_memory(self) -> None:
        self.given("a.hlsl", SOURCE)
        self.given("jobs", "-T ps_6_0 a.hlsl -Fo /dev/null\n" * 300)
        for threads, size in ((64, 4 << 30), (300, 400 << 20)):
            self.umber("batch", f"-j{threads}", "jobs", preexec_fn=address_space(size),
                       says="300 compiled")

    def test_full_pipe_that_does_not_block(self) -> None:
        self.given("wide.hlsl", f'"{"x" * 200_000}"\n' + f"#warning {'w' * 900}\n" * 200)
        for path in ("-", "/dev/stdout"):
            command = [str(UMBER), "-P", "wide.hlsl", "-Fi", path]
            whole = subprocess.check_output(command, cwd=self.folder, stderr=subprocess.STDOUT)
            reader, writer = os.pipe()
            os.set_blocking(writer, False)
            with subprocess.Popen(command, cwd=self.folder, stdout=writer,
                                  stderr=writer) as process:
                while process.poll() is None and select.select([], [writer], [], 0)[1]:
                    time.sleep(0.001)
                os.close(writer)
                with open(reader, "rb") as pipe:
                    self.assertEqual(pipe.read(), whole)
            self.assertEqual(process.returncode, 0)

    def test_empty_pipe_that_does_not_block(self) -> None:
        self.given("a.hlsl", SOURCE)
        for arguments, text in ((["-T", "ps_6_0", "-", "-Fo", "out"], SOURCE),
                                (["batch", "-"], "-T ps_6_0 a.hlsl -Fo out")):
            self.given("out", "old")
            reader, writer = os.pipe()
            os.set_blocking(reader, False)
            with subprocess.Popen([UMBER, *arguments], cwd=self.folder, stdin=reader) as process:
                for half in (text[:9], text[9:]):
                    os.write(writer, half.encode())
                    while process.poll() is None and select.select([reader], [], [], 0)[0]:
                        time.sleep(0.001)
                os.close(writer)
            os.close(reader)
            self.assertEqual((process.returncode, self.read("out")[:4]), (0, b"DXBC"))


if __name__ == "__main__":
    unittest.main()

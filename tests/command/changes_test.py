"""A batch does only what has changed, and never leaves a stale shader. For POSIX systems."""

from __future__ import annotations

import os
import random
import re
import subprocess
import threading
import time
import unittest

from desk import UMBER, Desk

STATE = "jobs.umber-state"
A = "-T ps_6_0 -I first -I second a.hlsl"
B = "-T ps_6_0 b.hlsl"
LONGER_THAN_A_TICK = 0.08


class Project(Desk):
    def setUp(self) -> None:
        super().setUp()
        self.given("a.hlsl", "#include <gain.h>\nfloat main() : SV_Target { return GAIN; }")
        self.given("b.hlsl", "float main() : SV_Target { return 2; }")
        self.given("second/gain.h", "#define GAIN 1")
        self.given("jobs", f"{A} -Fo out/a\n{B} -Fo out/b")

    def assert_fresh(self) -> None:
        for line, name in ((A, "out/a"), (B, "out/b")):
            self.assertEqual(self.read(name), self.umber(*line.split(), "-Fo", "-"))

    def compiles(self, count: int, *options: str, says: str = "") -> None:
        self.umber("batch", "jobs", *options, says=says)
        self.assertRegex(self.said, rf"(?m)^{count} compiled, 0 failed")
        self.assert_fresh()

    def stamps(self, pattern: str = "**/*") -> dict[str, tuple[int, int]]:
        return {str(path): (path.stat().st_ino, path.stat().st_ctime_ns)
                for path in self.folder.glob(pattern)}


class Changes(Project):
    def test_nothing_changed(self) -> None:
        self.compiles(2)
        for _ in range(2):
            before = self.stamps()
            self.compiles(0, says="2 up to date")
            self.assertEqual(self.stamps(), before)
            self.given("second/gain.h", "#define GAIN 1")
            time.sleep(LONGER_THAN_A_TICK)

    def test_edits_that_keep_size_and_time(self) -> None:
        for pause in (0, LONGER_THAN_A_TICK):
            for name in ("second/gain.h", "out/a"):
                time.sleep(pause)
                self.compiles(2, "--force")
                path = self.folder / name
                status, old = path.stat(), path.read_bytes()
                path.write_bytes(old[:-1] + bytes([old[-1] ^ 2]))
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
                self.compiles(1)

    def test_same_output_is_untouched(self) -> None:
        self.compiles(2)
        before = self.stamps("out/*")
        self.given("second/gain.h", "#define GAIN 1 // as before")
        self.compiles(1)
        self.compiles(2, "--no-state")
        self.assertEqual(self.stamps("out/*"), before)
        self.compiles(2, "--force")
        self.assertFalse(self.stamps("out/*").items() & before.items())
        self.compiles(0)

    def test_file_earlier_on_the_path(self) -> None:
        self.compiles(2)
        earlier = self.given("first/gain.h", "#define GAIN 5")
        self.compiles(1)
        earlier.unlink()
        self.compiles(1)

    def test_link_that_becomes_a_copy(self) -> None:
        once = "#pragma once\n+1\n"
        self.given("a.hlsl", 'float main() : SV_Target { return\n#include "x"\n#include "y"\n; }')
        (self.folder / "y").symlink_to(self.given("x", once))
        self.compiles(2)
        (self.folder / "y").unlink()
        self.given("y", once)
        self.compiles(1)
        self.compiles(0)

    def test_deleted_output(self) -> None:
        self.compiles(2)
        (self.folder / "out/b").unlink()
        self.compiles(1)

    def test_other_inputs(self) -> None:
        self.given("jobs", f"{A} -Fo out/a\n{B} -Fo out/b\n@flags -setprivate data -Fo c")
        self.given("flags", B)
        self.given("data", "old")
        self.compiles(3)
        for name, text in (("data", "new"), ("flags", A)):
            self.given(name, text)
            self.compiles(1)
            alone = self.umber("@flags", "-setprivate", "data", "-Fo", "-")
            self.assertEqual(self.read("c"), alone)

    def test_streams_are_always_served(self) -> None:
        self.given("jobs", f"{B} -Fo -\n-T ps_6_0 - -Fo piped")
        for name in ("a.hlsl", "b.hlsl"):
            source = self.read(name).replace(b"<gain.h>", b'"second/gain.h"')
            printed = self.umber("batch", "jobs", input=source, says="2 compiled")
        self.assertEqual(self.read("piped"), printed)

    def test_failure_is_repeated(self) -> None:
        self.compiles(2)
        self.given("second/gain.h", "#error no")
        for _ in range(2):
            self.umber("batch", "jobs", status=1, says="0 compiled, 1 failed, 1 up to date")
        self.given("second/gain.h", "#define GAIN 3")
        self.compiles(1)

    def test_shared_pdb(self) -> None:
        self.given("jobs", f"{B} -Zi -Fd symbols/ -vary N=1,2,3,4,5,6,7,8 -Fo {{N}}")
        for _ in range(2):
            self.umber("batch", "-j4", "jobs", says="8 compiled")
            self.umber("batch", "-j4", "jobs", says="0 compiled")
            (pdb,) = self.folder.glob("symbols/*")
            pdb.unlink()

    def test_other_working_folder(self) -> None:
        self.compiles(2)
        for name in ("a.hlsl", "b.hlsl", "out/a", "out/b"):
            self.given(f"copy/{name}", self.read(name))
        self.given("copy/second/gain.h", "#define GAIN 7")
        self.umber("batch", "../jobs", cwd=self.folder / "copy", says="1 compiled")
        self.compiles(1)


class State(Project):
    def test_damaged(self) -> None:
        self.compiles(2)
        chance = random.Random(1)
        for _ in range(6):
            state = bytearray(self.read(STATE))
            self.given(STATE, bytes(state[:chance.randrange(len(state))]))
            self.compiles(2)
            state[chance.randrange(state.index(b"\n") + 1, len(state))] ^= 1 << chance.randrange(8)
            self.given(STATE, bytes(state))
            self.compiles(2)
        self.given(STATE, "")
        self.compiles(2)
        self.compiles(0)

    def test_another_compiler(self) -> None:
        (digest,) = re.findall(rb"sources (\w+)", self.umber("--version"))
        other = self.given("other", UMBER.read_bytes().replace(digest, b"x" * len(digest)))
        other.chmod(0o755)
        self.umber("batch", "jobs", executable=other, says="2 compiled")
        self.compiles(2)

    def test_file_of_the_users(self) -> None:
        self.given(STATE, "my notes")
        for options in ([], [], ["--force"]):
            self.compiles(2, *options, says="that is some other file")
        self.assertEqual(self.read(STATE), b"my notes")
        self.compiles(2, "--state", "out/a", says="that is some other file")
        self.compiles(2, "--state", "out", says="cannot keep")

    def test_output_of_that_name(self) -> None:
        self.compiles(2)
        self.given("jobs", f"{B} -Fo {STATE}")
        self.umber("batch", "jobs", says="that is some other file")
        self.assertEqual(self.read(STATE), self.read("out/b"))

    def test_elsewhere_or_nowhere(self) -> None:
        self.compiles(2, "--no-state")
        for count in (2, 0):
            for path in ("-", "/dev/stdin"):
                with open(self.folder / "jobs", "rb") as jobs:
                    self.umber("batch", path, stdin=jobs, says="2 compiled")
                self.assertNotIn("warning", self.said)
            self.umber("batch", "--state=kept/state", "-", input=self.read("jobs"),
                       says=f"{count} compiled")
        self.assertEqual(self.stamps("*.umber-state"), {})


class Overlaps(Project):
    def start(self, *options: str) -> subprocess.Popen[str]:
        batch = subprocess.Popen([UMBER, "batch", "-j1", "jobs", *options], cwd=self.folder,
                                 stderr=subprocess.PIPE, text=True)
        deadline = threading.Timer(60, batch.kill)
        deadline.start()
        self.addCleanup(batch.communicate)
        self.addCleanup(batch.kill)
        self.addCleanup(deadline.cancel)
        return batch

    def start_and_hold(self, *options: str) -> tuple[subprocess.Popen[str], int]:
        """Returns a batch that has written out/a, and that waits until the descriptor is closed."""
        os.mkfifo(self.folder / "pipe")
        self.given("jobs", f"{A} -Fo out/a\n-M pipe -MF /dev/null\n{B} -Fo out/b")
        batch = self.start(*options)
        pipe = os.open(self.folder / "pipe", os.O_WRONLY)
        self.given("jobs", f"{A} -Fo out/a\n{B} -Fo out/b")
        return batch, pipe

    def test_edit_during_the_build(self) -> None:
        batch, pipe = self.start_and_hold()
        self.given("second/gain.h", "#define GAIN 4")
        time.sleep(LONGER_THAN_A_TICK)
        os.close(pipe)
        self.assertEqual(batch.wait(), 0)
        self.compiles(1)

    def test_interrupted(self) -> None:
        self.compiles(2)
        self.given("second/gain.h", "#define GAIN 4")
        batch, pipe = self.start_and_hold()
        batch.kill()
        batch.wait()
        os.close(pipe)
        self.given("second/gain.h", "#define GAIN 1")  # as the state remembers it
        self.compiles(1)

    def test_two_at_once(self) -> None:
        batch, pipe = self.start_and_hold()
        self.given("second/gain.h", "#define GAIN 4")
        self.compiles(2)
        self.given("second/gain.h", "#define GAIN 1")  # as the slower one read it
        os.close(pipe)
        self.assertEqual(batch.wait(), 0)
        self.compiles(1)

    def wait_for(self, batch: subprocess.Popen[str], says: str) -> None:
        assert batch.stderr
        self.assertTrue(any(says in line for line in batch.stderr), says)
        self.assertIn("watching for changes\n", batch.stderr)

    def test_watch(self) -> None:
        for option in ("--force", "--no-state"):
            self.setUp()
            batch = self.start("--watch", option, "-j2")
            self.wait_for(batch, "2 compiled")
            for name, text, says in (
                    ("first/gain.h", '#include "new.h"', "0 compiled, 1 failed, 1 up to date"),
                    ("first/new.h", "#define GAIN 6", "1 compiled, 0 failed, 1 up to date"),
                    ("jobs", f"{A} -Fo out/a\n{B} -Fo out/a", "nothing was compiled"),
                    ("jobs", f"{A} -Fo out/a\n{B} -Fo out/b\n{B} -Fo c", "1 compiled, 0 failed, 2"),
                    ("b.hlsl", "float main() : SV_Target { return 8; }", "2 compiled")):
                self.given(name, text)
                self.wait_for(batch, says)
            self.assert_fresh()
        self.umber("batch", "--watch", "-", status=2, says="can be read again")

    def test_watch_sees_an_edit_during_the_build(self) -> None:
        batch, pipe = self.start_and_hold("--watch")
        self.given("second/gain.h", "#define GAIN 4")
        os.close(pipe)
        self.wait_for(batch, "1 compiled, 0 failed, 1 up to date")
        self.assert_fresh()


if __name__ == "__main__":
    unittest.main()

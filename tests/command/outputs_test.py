"""Whatever goes wrong while outputs are written, the old ones stay whole. For POSIX systems."""

from __future__ import annotations

import os
import resource
import shutil
import signal
import stat
import subprocess
import unittest
from typing import Any

from desk import UMBER, Desk

COMPILE = ("-T", "ps_6_0", "-spirv", "a.hlsl")
NOBODY = 65534


def prepare_to_die() -> None:
    """A shell's background jobs ignore SIGQUIT, and no core file is wanted."""
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Outputs(Desk):
    def setUp(self) -> None:
        super().setUp()
        self.given("a.hlsl", "float main() : SV_Target { return 1; }")
        self.shader = self.umber(*COMPILE, "-Fo", "-")
        self.given("a.spv", "old")
        self.given("out/a.h", "old")

    def assert_no_temporary(self) -> None:
        self.assertEqual(list(self.folder.rglob(".umber*")), [])

    def assert_untouched(self) -> None:
        self.assertEqual((self.read("a.spv"), self.read("out/a.h")), (b"old", b"old"))
        self.assert_no_temporary()

    def as_ordinary_user(self) -> dict[str, Any]:
        """Root may write anywhere, so it hands the folder and the command to another user."""
        if os.geteuid() != 0:
            return {}
        shutil.copy(UMBER, self.folder / "umber")
        for path in [self.folder, *self.folder.rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
        return {"executable": "./umber", "user": NOBODY, "group": NOBODY}

    def assert_both_fail(self, says: str, **options: Any) -> None:  # noqa: ANN401
        """Alone and in a batch, where the first output could be written and the second cannot."""
        job = (*COMPILE, "-Fo", "a.spv", "-Fh", "out/a.h")
        says = f"error: cannot write 'out/a.h': {says}\n"
        self.umber(*job, status=1, says=says, **options)
        jobs = f"{' '.join(job)}\n{' '.join(COMPILE)} -Fo b.spv".encode()
        self.umber("batch", "-j2", "-", input=jobs, status=1, says=f"{says}-:1: error:", **options)
        self.assertEqual(self.read("b.spv"), self.shader)
        self.assert_untouched()

    def test_no_room(self) -> None:
        room = len(self.shader) + 1  # the header is cut short, as on a full disk
        self.assert_both_fail("File too large", preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (room, room)))

    def test_read_only_folder(self) -> None:
        (self.folder / "out").chmod(0o555)
        self.addCleanup((self.folder / "out").chmod, 0o755)
        self.assert_both_fail("Permission denied", **self.as_ordinary_user())

    def test_read_only_file(self) -> None:
        (self.folder / "out/a.h").chmod(0o444)
        self.umber(*COMPILE, "-Fh", "out/a.h", **self.as_ordinary_user())
        self.assertNotEqual(self.read("out/a.h"), b"old")
        self.assertEqual(stat.S_IMODE((self.folder / "out/a.h").stat().st_mode), 0o444)

    def test_path_that_cannot_be_a_file(self) -> None:
        (self.folder / "loop").symlink_to("loop")
        for path in ("out", "out/", "none/a.h", "a.hlsl/a.h", "loop"):
            self.umber(*COMPILE, "-Fo", "a.spv", "-Fh", path, status=1, says="cannot write")
            self.assert_untouched()

    def stop_while_writing(self, number: int, threads: int) -> None:
        self.given("wide.hlsl", f'// {"x" * 1_000_000}\n'.encode() + self.read("a.hlsl"))
        self.umber(*COMPILE[:-1], "-Zi", "wide.hlsl", "-Fo", "wide.spv")
        whole = self.read("wide.spv")
        outputs = [self.given(f"{index}.spv", "old") for index in range(300)]
        # Nothing reads the last job's pipe, so the batch cannot end before it is stopped.
        pipe = self.folder / f"pipe{number}-{threads}"
        os.mkfifo(pipe)
        self.given("jobs", "".join(f"-dumpbin wide.spv -Fo {to.name}\n" for to in [*outputs, pipe]))
        with subprocess.Popen([UMBER, "batch", f"-j{threads}", "jobs"], cwd=self.folder,
                              preexec_fn=prepare_to_die) as batch:
            while not any(self.folder.glob(".umber*")) and outputs[-1].stat().st_size < len(whole):
                self.assertIsNone(batch.poll())
            batch.send_signal(number)
        self.assertEqual(batch.returncode, -number)
        self.assertTrue(all(output.read_bytes() in (b"old", whole) for output in outputs))

    def test_killed(self) -> None:
        self.stop_while_writing(signal.SIGKILL, 2)

    def test_told_to_stop(self) -> None:
        for number in (signal.SIGTERM, signal.SIGQUIT, signal.SIGUSR1, signal.SIGXCPU):
            for threads in (1, 2):
                self.stop_while_writing(number, threads)
                self.assert_no_temporary()

    def test_devices_and_pipes(self) -> None:
        self.assertEqual(self.umber(*COMPILE, "-Fo", "/dev/null", "-Fh", "/dev/null"), b"")
        self.assertTrue(stat.S_ISCHR(os.stat("/dev/null").st_mode))
        self.assertEqual(self.umber(*COMPILE, "-Fo", "/dev/stdout"), self.shader)
        self.assertEqual(self.umber(*COMPILE[:-1], "/dev/stdin", "-Fo", "-",
                                    input=self.read("a.hlsl")), self.shader)
        os.mkfifo(self.folder / "pipe")
        with open(os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.umber(*COMPILE, "-Fo", "pipe")
            self.assertEqual(pipe.read(), self.shader)

    def test_descriptor_is_not_emptied(self) -> None:
        with open(self.folder / "a.spv", "ab") as log:
            self.umber(*COMPILE, "-Fo", "/dev/fd/1", stdout=log)
        self.assertEqual(self.read("a.spv"), b"old" + self.shader)

    def test_standard_output_fails(self) -> None:
        job = (*COMPILE, "-Fo", "a.spv", "-Fc", "-")
        says = "cannot write to standard output"
        self.umber(*job, status=1, says=says, preexec_fn=lambda: os.close(1))
        if os.path.exists("/dev/full"):
            with open("/dev/full", "wb") as full:
                self.umber(*job, status=1, says=says, stdout=full)
                self.umber("--help", status=1, says=says, stdout=full)
        reader, writer = os.pipe()
        os.close(reader)
        self.umber(*job, status=-signal.SIGPIPE, stdout=writer)
        os.close(writer)
        self.assert_untouched()

    def test_links_stay_links(self) -> None:
        (self.folder / "out/old").symlink_to("../a.spv")
        (self.folder / "out/new").symlink_to(self.folder / "new.spv")
        (self.folder / "far").symlink_to("out/new")
        self.umber(*COMPILE, "-Fo", "far", "-Fh", "none/a.h", status=1)
        self.assertFalse((self.folder / "new.spv").exists())
        for link, target in (("out/old", "a.spv"), ("far", "new.spv")):
            self.umber(*COMPILE, "-Fo", link)
            self.assertTrue((self.folder / link).is_symlink())
            self.assertEqual(self.read(target), self.shader)

    def test_folders_of_every_length(self) -> None:
        for length in (*range(200, 216), 255):
            path = f"{'d' * length}/a.spv"
            self.given(path, "old")
            self.umber(*COMPILE, "-Fo", path, "-Fh", "none/a.h", status=1)
            self.assertEqual(self.read(path), b"old")
            self.umber(*COMPILE, "-Fo", path)
            self.assertEqual(self.read(path), self.shader)
        self.assert_no_temporary()

    def test_permissions(self) -> None:
        (self.folder / "a.spv").chmod(0o764)
        self.as_ordinary_user()
        before = (self.folder / "a.spv").stat()
        self.umber(*COMPILE, "-Fo", "a.spv", "-Fh", "new.h", umask=0o027)
        after = (self.folder / "a.spv").stat()
        self.assertEqual((after.st_mode, after.st_uid), (before.st_mode, before.st_uid))
        self.assertEqual(stat.S_IMODE((self.folder / "new.h").stat().st_mode), 0o640)


if __name__ == "__main__":
    unittest.main()

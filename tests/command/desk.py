"""What the Python tests of the command share. Each runs as: NAME_test.py EXECUTABLE"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

UMBER = Path(sys.argv.pop(1)).resolve()


class Desk(unittest.TestCase):
    """Gives each test an empty folder, whose name has a space and letters beyond ASCII."""

    said = ""  # by the last run, on standard error

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="umber é字 "))
        self.addCleanup(shutil.rmtree, self.folder)

    def given(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def umber(self, *arguments: str | Path, status: int = 0, says: str = "",
              **options: Any) -> bytes:  # noqa: ANN401
        """Returns what it prints. The options are those of subprocess.run."""
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, **options}
        done = subprocess.run([UMBER, *arguments], stderr=subprocess.PIPE, check=False, **options)
        said = done.stderr.decode()
        self.assertEqual(done.returncode, status, said)
        self.assertIn(says, said)
        self.said = said
        return bytes(done.stdout or b"")

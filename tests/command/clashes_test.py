"""No output replaces an input or another output, however the two are spelt. For POSIX systems."""

from __future__ import annotations

import os
import unittest
from typing import Any

from desk import Desk

JOB = ("-T", "ps_6_0", "a.hlsl")
LINE = " ".join(JOB)


class Clashes(Desk):
    def setUp(self) -> None:
        super().setUp()
        self.given("a.hlsl", '#include "lib/gain.h"\nfloat main() : SV_Target { return GAIN; }')
        self.given("b.hlsl", "float main() : SV_Target { return 2; }")
        self.given("lib/gain.h", "#define GAIN 1")
        self.given("flags", LINE)
        (self.folder / "here").symlink_to(".")

    def contents(self) -> dict[str, bytes]:
        return {str(path): path.read_bytes() for folder in (self.folder, self.folder / "lib")
                for path in folder.iterdir() if path.is_file()}

    def refused(self, *arguments: str, says: str, **options: Any) -> None:  # noqa: ANN401
        before = self.contents()
        self.umber(*arguments, status=2, says=says, **options)
        self.assertEqual(self.contents(), before)

    def batch_refused(self, *lines: str, says: str) -> None:
        self.given("jobs", "\n".join(["-T ps_6_0 b.hlsl -Fo harmless.dxil", *lines]))
        for threads in ("-j1", "-j3"):
            self.refused("batch", threads, "jobs", says=says)

    def spellings(self, name: str) -> list[str]:
        link = name.replace("/", "-") + ".link"
        (self.folder / link).symlink_to(name)
        return [name, f"./{name}", f"{self.folder}/{name}", f"lib/../{name}", f"here/{name}", link]

    def test_output_is_an_input(self) -> None:
        for name in ("a.hlsl", "lib/gain.h", "flags"):
            os.link(self.folder / name, self.folder / f"{name}.hard")
            for path in [*self.spellings(name), f"{name}.hard"]:
                self.refused("@flags", "-Fo", path, says=f"would replace the input '{name}'")

    def test_every_kind_of_output(self) -> None:
        for flags in ("-Fo", "-Fc", "-Fh", "-Fre", "-Fsh", "-Fe", "-MF", "-M -MF", "-P -Fi",
                      "-Zi -Fd", "-Zi -Qpdb_in_private -getprivate"):
            self.refused(*JOB, *flags.split(), "here/a.hlsl", says="would replace")

    def test_files_of_parts(self) -> None:
        self.refused(*JOB, "-setprivate", "b.hlsl", "-Fo", "here/b.hlsl", says="would replace")
        self.batch_refused(f"{LINE} -setprivate data", f"{LINE} -Fo data", says="also an input")

    def test_pdbs_in_a_folder(self) -> None:
        job = (*JOB, "-Zi", "-Fd", "lib/")
        self.umber(*job)
        name = f"here/lib/{next((self.folder / 'lib').glob('*.pdb')).name}"
        self.refused(*job, "-Fo", name, says="are one file")
        self.refused(*job, "-setprivate", name, says="would replace")
        for other in (f"{LINE} -Fo {name}", f"-dumpbin {name}"):
            self.batch_refused(" ".join(job), other, says=name)
        self.batch_refused(f"{LINE} -Zi -Fd a.pdb", f"{LINE} -Zs -Fd a.pdb", says="also an output")
        self.given("jobs", f"{' '.join(job)} -vary N=1,2,3 -Fo {{N}}.dxil")
        self.umber("batch", "jobs", says="3 compiled")

    def test_messages_of_a_failure(self) -> None:
        self.refused(*JOB, "-E", "none", "-Fe", "here/lib/gain.h", says="would replace")
        self.refused(*JOB, "-Zpr", "-Zpc", "-Fe", "a.hlsl", says="exclude each other")

    def test_standard_input(self) -> None:
        with open(self.folder / "b.hlsl", "rb") as source:
            self.refused("-T", "ps_6_0", "-", "-Fo", "b.hlsl", stdin=source, says="would replace")

    def test_tools(self) -> None:
        self.umber(*JOB, "-spirv", "-Fo", "a.spv", "-Fc", "a.txt")
        for tool, name in (("as", "a.txt"), ("dis", "a.spv"), ("wgsl", "a.spv")):
            self.refused(tool, name, "-o", f"here/{name}", says="would replace")

    def test_two_outputs(self) -> None:
        paths = self.spellings("out")
        for _ in ("absent", "there"):
            for path in paths:
                self.refused(*JOB, "-Fo", "out", "-Fc", path, says="are one file")
            self.refused(*JOB, "-Fo", "out", "-Fe", "out", says="are one file")
            self.given("out", "old")
        self.refused(*JOB, "-Fo", "a.d", "-MD", says="are one file")

    def test_what_is_no_clash(self) -> None:
        (self.folder / "lib/deep").mkdir()
        (self.folder / "far").symlink_to("lib/deep")
        self.umber(*JOB, "-Fo", "far/../a.hlsl")  # which is lib/a.hlsl
        # Caches save room by linking equal outputs.
        os.link(self.given("one", "old"), self.folder / "two")
        self.given("jobs", f"{LINE} -Fo one -Fc /dev/null\n{LINE} -Fh two -Fc /dev/null\n"
                           f"{LINE} -Fc /dev/stdout\n{LINE} -Fc /dev/stdout\n{LINE}\n{LINE}")
        with open(self.folder / "log", "wb") as log:
            self.umber("batch", "jobs", stdout=log, says="6 compiled")
        self.assertEqual((self.read("one")[:4], self.read("two")[:5]), (b"DXBC", b"const"))

    def test_batch_outputs(self) -> None:
        for path in self.spellings("out.dxil"):
            self.batch_refused(f"{LINE} -Fo out.dxil", f'{LINE} -Fh "{path}"',
                               says="2: error: the output 'out.dxil' is also an output of line 3")
        self.batch_refused(f"{LINE} -vary N=1,2 -Fo {{N}}.dxil -MD", says="'a.d' is written twice")
        self.batch_refused(f"{LINE} -vary N=1,2 -DM={{N}} -Fo a.dxil", says="is written twice")
        self.batch_refused(f"{LINE} -vary A=1,11 -vary B=1,11 -Fo {{A}}{{B}}", says="'111'")

    def test_batch_inputs(self) -> None:
        for name in ("a.hlsl", "lib/gain.h", "flags"):
            for path in self.spellings(name):
                self.batch_refused(f'-T ps_6_0 b.hlsl -Fo "{path}"', "@flags -Fo a.dxil",
                                   says=f"is also an input of line 3, as '{name}'")
        self.batch_refused(f"{LINE} -Fo here/jobs", says="would replace this batch file")

    def test_batch_inputs_that_it_would_make(self) -> None:
        self.batch_refused(f"{LINE} -Fo a.dxil", "-dumpbin a.dxil", says="an input of line 3")
        self.given("c.hlsl", "#include NAME")
        self.batch_refused("-P b.hlsl", "-T ps_6_0 c.hlsl -DNAME=<b.i> -I.", says="input of line 3")

    def test_batch_runs_again(self) -> None:
        self.given("jobs", f"{LINE} -vary N=1,2 -Fo {{N}} -Fh {{N}}.h -Fc {{N}}.txt -MF {{N}}.dep")
        for _ in range(2):
            self.umber("batch", "--force", "jobs", says="2 compiled")

    def test_batch_folders_that_it_would_make(self) -> None:
        (self.folder / "ahead").symlink_to("new")
        for path in ("new/out", "here/new/./out", "new/deep/../out", "ahead/out"):
            self.batch_refused(f"{LINE} -Fo {path}", f"{LINE} -Fh new/out", says="also an output")
        for path in ("here/new/out", "ahead/out"):
            self.batch_refused(f"-dumpbin {path}", f"{LINE} -Fo new/out", says="also an input")
        self.batch_refused(f"{LINE} -Fo new/../b.hlsl", says="also an input")
        self.assertFalse((self.folder / "new").exists())

    def test_batch_with_jobs_that_are_up_to_date(self) -> None:
        lines = (f"{LINE} -Fo a.dxil", "-T ps_6_0 b.hlsl -Fo harmless.dxil")
        self.given("jobs", "\n".join(lines))
        self.umber("batch", "jobs")
        self.batch_refused(lines[0], lines[0], says="also an output")
        self.batch_refused(lines[0], "-T ps_6_0 b.hlsl -Fo a.dxil", says="also an output")
        self.batch_refused(lines[0], "-T ps_6_0 b.hlsl -Fo lib/gain.h", says="also an input")


if __name__ == "__main__":
    unittest.main()

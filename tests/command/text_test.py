"""Text reads the same however it is saved, and stays text in what the command writes."""

from __future__ import annotations

import json
import subprocess
import unittest
from collections.abc import Callable

from desk import Desk

FILES = {
    "my lib/größe.h": "// ß\n#define TWICE(x) ((x) + \\\n  (x))\n#if 1\n#define SIZE 3\n#endif\n",
    "é字.hlsl": '#include "my lib\\größe.h"\nfloat main() : SV_Target {\nreturn TWICE(SIZE); }\n',
    "flags": "# for Vulkan\n-T ps_6_0\n-spirv\n",
    "jobs": '# one job\n@flags é字.hlsl -Fo "my lib/字.spv"\n',
    "a.spvasm": 'OpCapability Linkage ; é\nOpMemoryModel Logical Simple\n%1 = OpString "é"\n',
}
MARK = "\ufeff"
SAVINGS: dict[str, Callable[[str], bytes]] = {
    "UTF-8 with a mark": lambda text: (MARK + text).encode(),
    "UTF-16 and CR LF": lambda text: (MARK + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "big-endian UTF-16": lambda text: (MARK + text).encode("utf-16-be"),
    "UTF-32": lambda text: (MARK + text).encode("utf-32-le"),
    "CR LF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n \n{text}\n\t\n".encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "a final null": lambda text: f"{text}\0".encode(),
    "UTF-16 and a final null": lambda text: f"{MARK}{text}\0".encode("utf-16-le"),
    "no final line end": lambda text: text.rstrip().encode(),
}


class Text(Desk):
    def results(self, save: Callable[[str], bytes]) -> list[bytes]:
        for name, text in FILES.items():
            self.given(name, save(text))
        self.umber("batch", "jobs", says="1 compiled, 0 failed")
        return [self.read("my lib/字.spv"), self.umber("@flags", "é字.hlsl", "-Fo", "-"),
                self.umber("as", "a.spvasm", "-o", "-")]

    def test_savings(self) -> None:
        plain = self.results(str.encode)
        self.assertIn(b"OpConstant %float 6", self.umber("dis", input=plain[0]))
        for name, save in SAVINGS.items():
            with self.subTest(name):
                self.assertEqual(self.results(save), plain)

    def test_utf16_without_a_mark_is_refused(self) -> None:
        self.given("wide", "-T ps_6_0".encode("utf-16-le"))
        self.umber("-P", "wide", status=1, says="UTF-16")
        self.umber("batch", "wide", status=1, says="save it as UTF-8")
        self.umber("@wide", status=2, says="save it as UTF-8")

    def test_warnings_of_the_lexer(self) -> None:
        """A batch cuts a file into tokens once, but each job must still be told."""
        for text, says in (("// C:\\\n;", "a.hlsl:1:12: warning: this backslash"),
                           ("\0\0", "a.hlsl:1:7: warning: a null byte")):
            self.given("a.hlsl", f"float {text}\nmain() : SV_Target {{ return 1; }}")
            self.umber("-T", "ps_6_0", "a.hlsl", says=says)
            self.umber("batch", "-j1", "-", input=b"-M a.hlsl -w\n-M a.hlsl", says=says)

    def test_place_and_environment_change_nothing(self) -> None:
        job = ("-T", "ps_6_0", "-spirv", "-Zi", "é字.hlsl", "-Fo", "-")
        for name, text in FILES.items():
            self.given(name, text)
            self.given(f"copy/{name}", text)
        environment = {"LC_ALL": "de_DE.UTF-8", "CPATH": "/", "TMPDIR": "/none", "TZ": "UTC-9"}
        self.assertEqual(self.umber(*job, cwd=self.folder / "copy", env=environment),
                         self.umber(*job))

    def test_make_reads_each_dependency(self) -> None:
        names = ["a b.h", "$(shell touch ran).h", "a#b.h", "a:b.h", "ab|c.h", "a=b.h", "é%'.h"]
        for name in names:
            self.given(name, "")
        self.given("a.hlsl", "".join(f'#include "./{name}"\n' for name in names))
        self.umber("-M", "a.hlsl", "-MT", "all", "-MF", "a.d")
        self.given("Makefile", "include a.d\nall: ; $(info $^)\n")
        made = subprocess.check_output(["make", "-s"], cwd=self.folder, text=True)
        self.assertEqual(made.strip(), " ".join(["a.hlsl", *names]))
        self.given("a;touch ran", "")
        self.umber("-M", "a;touch ran", status=1, says="cannot hold the semicolon")

    def test_names_stay_text(self) -> None:
        self.given("a.hlsl", "float main() : SV_Target { return 1; }")
        job = ("-T", "ps_6_0", "-spirv", "a.hlsl")
        name = 'a"}, \\\n*/\x01é'
        printed = self.umber(*job, f"-fspv-entrypoint-name={name}", "-Fre", "-")
        self.assertEqual(json.loads(printed)["entry_points"][0]["name"], name)
        self.umber(*job, "-Fh", "-", "-Vn", "a[1]; int b", status=2, says="cannot name a C array")

    def test_preprocessed_text_keeps_an_odd_path(self) -> None:
        name = 'a"\\b é.hlsl'
        self.given(name, "float main() : SV_Target { return missing; }")
        self.umber("-P", name, "-Fi", "a.i")
        self.umber("-T", "ps_6_0", "a.i", status=1, says=f"{name}:1:")


if __name__ == "__main__":
    unittest.main()

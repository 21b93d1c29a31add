"""PDBs, and the flags that change a container. The formats are read here independently."""

from __future__ import annotations

import hashlib
import struct
import unittest

from desk import Desk

JOB = ("-T", "ps_6_0", "-D", "GAIN=2", "a.hlsl")
MAIN = '// SECRET\n#include "lib/tint.h"\nfloat main() : SV_Target { return tint * GAIN; }\n'
HEADER = "// é\r\ncbuffer Tint : register(b1) { float tint; };\r\n"


def words(data: bytes, offset: int, count: int) -> tuple[int, ...]:
    return struct.unpack_from(f"<{count}I", data, offset)


def parts_of(container: bytes) -> dict[str, bytes]:
    assert container[:4] == b"DXBC" and words(container, 24, 1) == (len(container),)
    offsets = words(container, 32, words(container, 28, 1)[0])
    return {container[at:at + 4].decode(): container[at + 8:at + 8 + words(container, at + 4, 1)[0]]
            for at in offsets}


def streams_of(pdb: bytes) -> list[bytes]:
    assert pdb[:32] == b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0"
    block, _, count, directory_size, _, map_block = words(pdb, 32, 6)
    assert count * block == len(pdb)

    def gather(table: bytes, offset: int, size: int) -> bytes:
        blocks = words(table, offset, -(-size // block))
        return b"".join(pdb[n * block:(n + 1) * block] for n in blocks)[:size]

    directory = gather(pdb, map_block * block, directory_size)
    sizes = words(directory, 4, words(directory, 0, 1)[0])
    streams, offset = [], 4 + 4 * len(sizes)
    for size in sizes:
        streams.append(gather(directory, offset, size))
        offset += 4 * -(-size // block)
    return streams


def holds(data: bytes, text: str) -> bool:
    """Text in bitcode starts at any bit."""
    bits = int.from_bytes(data, "little")
    return any(text.encode() in (bits >> shift).to_bytes(len(data), "little") for shift in range(8))


def name_in(parts: dict[str, bytes]) -> str:
    return parts["ILDN"][4:4 + struct.unpack_from("<H", parts["ILDN"], 2)[0]].decode()


class Containers(Desk):
    def setUp(self) -> None:
        super().setUp()
        self.given("a.hlsl", MAIN)
        self.given("lib/tint.h", HEADER)
        self.given("roots.hlsl", '#define FITS "CBV(b1)"\n#define UNFIT "CBV(b2)"\n')
        (self.folder / "symbols").mkdir()

    def made(self, *arguments: str) -> dict[str, bytes]:
        self.umber(*arguments, "-Fo", "out")
        self.umber("val", "out")
        self.assertNotEqual(self.read("out")[4:20], bytes(16), "it is not signed")
        return parts_of(self.read("out"))

    def pdb(self, path: str, shader: dict[str, bytes]) -> dict[str, bytes]:
        streams = streams_of(self.read(path))
        parts = parts_of(streams[5])
        self.assertEqual(streams[1][12:28], shader["HASH"][4:])
        self.assertEqual((parts["HASH"], parts["ILDN"]), (shader["HASH"], shader["ILDN"]))
        return parts

    def test_a_file(self) -> None:
        plain = self.made(*JOB)
        for flag in ("-Zi", "-Zs"):
            shader = self.made(*JOB, flag, "-Fd", "symbols/é.pdb")
            self.assertEqual(name_in(shader), "symbols/é.pdb")
            self.assertEqual((shader["DXIL"], shader["HASH"]), (plain["DXIL"], plain["HASH"]))
            self.assertFalse(holds(self.read("out"), "SECRET"))
            pdb = self.pdb("symbols/é.pdb", shader)
            self.assertEqual(set(pdb), {"ILDN", "HASH", "SRCI", "VERS", "ILDB", "STAT"})
            for text in (MAIN, HEADER, "lib/tint.h", "T\0ps_6_0\0D\0GAIN=2\0"):
                self.assertIn(text.encode() + b"\0" * (text[-1] != "\0"), pdb["SRCI"])
            self.assertFalse(holds(pdb["ILDB"], "SECRET"))
            self.assertIn(b"storeOutput", self.umber("-dumpbin", "symbols/é.pdb"))

    def test_a_folder(self) -> None:
        for folder in ("symbols/", "symbols\\"):
            shader = self.made(*JOB, "-Zi", "-Fd", folder)
            digest = hashlib.md5(shader["DXIL"][24:]).digest()
            self.assertEqual(shader["HASH"], bytes(4) + digest)
            self.assertEqual(name_in(shader), f"{digest.hex()}.pdb")
            self.pdb(f"symbols/{digest.hex()}.pdb", shader)
        self.umber(*JOB, "-Zi", "-Fd", "absent/", "-Fo", "new", status=1, says="cannot write")
        self.assertFalse((self.folder / "new").exists())

    def test_the_hash_of_the_sources(self) -> None:
        shader = self.made(*JOB, "-Zi", "-Zss")
        self.assertEqual(shader["HASH"], b"\1\0\0\0" + hashlib.md5(shader["ILDB"][24:]).digest())
        before = self.made(*JOB, "-Zs", "-Zss")
        self.given("lib/tint.h", HEADER + "// more")
        after = self.made(*JOB, "-Zs", "-Zss")
        self.assertEqual(before["DXIL"], after["DXIL"])
        self.assertNotEqual(name_in(before), name_in(after))

    def test_what_embeds_the_sources(self) -> None:
        for flags, embeds in (("-Zi", True), ("-Zi -Qembed_debug -Fd a.pdb", True), ("-Zs", False),
                              ("-Zi -Qstrip_debug", False), ("-Zs -Qembed_debug", False),
                              ("-Zi -Qembed_debug -Qstrip_debug", False), ("-Qembed_debug", False)):
            shader = self.made(*JOB, *flags.split())
            self.assertEqual("ILDB" in shader, embeds, flags)
            self.assertEqual(holds(self.read("out"), "SECRET"), embeds, flags)

    def test_the_shader_does_not_depend_on_where_its_pdb_goes(self) -> None:
        self.assertEqual(self.made(*JOB, "-Zi", "-Qstrip_debug"),
                         self.made(*JOB, "-Zi", "-Fd", "symbols/"))

    def test_sources_in_the_module(self) -> None:
        shader = self.made(*JOB, "-Zi", "-Fd", "a.pdb", "-Qsource_in_debug_module")
        pdb = self.pdb("a.pdb", shader)
        self.assertNotIn("SRCI", pdb)
        for text in (MAIN, HEADER, "GAIN=2", "-Qsource_in_debug_module"):
            self.assertTrue(holds(pdb["ILDB"], text), text)

    def test_more_paths_than_the_part_can_hold(self) -> None:
        names = [f"{'n' * 200}{i}.h" for i in range(320)]
        for name in names:
            self.given(name, "")
        self.given("a.hlsl", "".join(f'#include "{name}"\n' for name in names) + MAIN)
        pdb = self.pdb("a.pdb", self.made(*JOB, "-Zi", "-Fd", "a.pdb"))
        self.assertTrue("SRCI" not in pdb and holds(pdb["ILDB"], HEADER))

    def test_a_large_pdb(self) -> None:
        text = f"/*{'x' * 9_000_000}*/{HEADER}"  # its directory's map needs two blocks
        self.given("lib/tint.h", text)
        pdb = self.pdb("a.pdb", self.made(*JOB, "-Zi", "-Fd", "a.pdb"))
        self.assertTrue(text.encode() in pdb["SRCI"])
        self.assertIn(b"storeOutput", self.umber("-dumpbin", "a.pdb"))

    def test_no_debug_information(self) -> None:
        self.umber(*JOB, "-Fd", "a.pdb", "-Fo", "plain", says="-Fd writes nothing")
        self.umber(*JOB, "-Zi", "-spirv", "-Fd", "a.pdb", says="-Fd writes nothing")
        self.umber("-dumpbin", "plain", "-Fd", "a.pdb", status=1, says="no debug information")
        self.assertFalse((self.folder / "a.pdb").exists())

    def test_taking_a_pdb_out(self) -> None:
        self.umber(*JOB, "-Zi", "-Fo", "whole")
        shader = self.made("-dumpbin", "whole", "-Qstrip_debug", "-Fd", "symbols/")
        self.assertFalse(holds(self.read("out"), "SECRET"))
        self.assertEqual(self.pdb(f"symbols/{name_in(shader)}", shader)["ILDB"],
                         parts_of(self.read("whole"))["ILDB"])
        shader = self.made("-dumpbin", "whole", "-Qstrip_debug", "-Qpdb_in_private", "-Fd", "a.pdb")
        self.assertEqual(shader["PRIV"], self.read("a.pdb"))

    def test_private_data(self) -> None:
        shader = self.made(*JOB, "-Zs", "-Qpdb_in_private", "-Fd", "a.pdb")
        self.assertEqual(shader["PRIV"], self.read("a.pdb"))
        data = b"\xff\xfe\r\0\0"  # of an odd size, and changed if it were read as text
        self.given("data", data)
        self.given("jobs", f"{' '.join(JOB)} -setprivate data -Fo private -MF private.d")
        self.umber("batch", "jobs")
        self.assertIn(b"data", self.read("private.d"))
        self.assertEqual(self.umber("-dumpbin", "private", "-getprivate", "-"), data)
        self.umber("-T", "rootsig_1_1", "-E", "FITS", "roots.hlsl", "-Fo", "fits")
        self.assertEqual([*self.made("-dumpbin", "private", "-setrootsignature", "fits")][-2:],
                         ["RTS0", "PRIV"])
        self.assertEqual(self.made("-dumpbin", "private", "-Qstrip_priv"), self.made(*JOB))
        self.umber("-dumpbin", "out", "-getprivate", "-", status=1, says="no private data")
        self.umber(*JOB, "-setprivate", "absent", status=1, says="cannot read 'absent'")
        self.umber(*JOB, "-setprivate", "data", "-Qstrip_priv", status=2, says="exclude each other")

    def test_root_signatures(self) -> None:
        for name in ("FITS", "UNFIT"):
            self.umber("-T", "rootsig_1_1", "-E", name, "roots.hlsl", "-Fo", name)
        self.umber(*JOB, "-Fo", "plain")
        for job in (JOB, ("-dumpbin", "plain")):
            shader = self.made(*job, "-setrootsignature", "FITS", "-Frs", "again")
            self.assertEqual(shader["RTS0"], parts_of(self.read("FITS"))["RTS0"])
            self.assertEqual(self.read("again"), self.read("FITS"))
            self.assertEqual(self.umber(*job, "-verifyrootsignature", "FITS"), b"")
            for flag in ("-setrootsignature", "-verifyrootsignature"):
                self.umber(*job, flag, "UNFIT", status=1, says="'Tint' (b1, space0) is not bound")
                self.umber(*job, flag, "plain", status=1, says="'plain' has no root signature")
                self.umber(*job, flag, "roots.hlsl", status=1, says="not a compiled root signature")
        self.umber("-dumpbin", "out", "-Qstrip_rootsignature", "-Fo", "stripped")
        self.assertEqual(self.read("stripped"), self.read("plain"))

    def test_an_edit_signs_only_what_was_signed(self) -> None:
        self.umber(*JOB, "-Vd", "-Fo", "plain")
        self.assertEqual(self.umber("-dumpbin", "plain", "-setprivate", "a.hlsl", "-Fo", "-")[4:20],
                         bytes(16))

    def test_reflection(self) -> None:
        module = self.made(*JOB)["STAT"]
        self.made(*JOB, "-Qstrip_reflect", "-Fre", "a.bin")
        written = self.read("a.bin")
        self.assertEqual(written[:8], b"STAT" + struct.pack("<I", len(written) - 8))
        self.assertTrue(holds(written, "tint") and holds(module, "tint"))
        self.made(*JOB, "-Fre", "a.JSON")
        self.assertIn(b'"tint"', self.read("a.JSON"))
        self.given("lib.hlsl", '[shader("raygeneration")] void start() {}')
        library = self.made("-T", "lib_6_3", "lib.hlsl", "-Fre", "a.bin")
        self.assertEqual(self.read("a.bin"), b"".join(
            tag.encode() + struct.pack("<I", len(library[tag])) + library[tag]
            for tag in ("STAT", "RDAT")))


if __name__ == "__main__":
    unittest.main()

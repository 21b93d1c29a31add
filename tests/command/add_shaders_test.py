"""umber_add_shaders, in a project that has no need of a C compiler. For POSIX systems."""

from __future__ import annotations

import shutil
import subprocess
import unittest
from pathlib import Path

from desk import UMBER, Desk

MODULE = Path(__file__).resolve().parents[2] / "cmake/umber_add_shaders.cmake"
START = f"""
cmake_minimum_required(VERSION 3.21)
project(user NONE)
add_executable(umber::command IMPORTED)
set_target_properties(umber::command PROPERTIES IMPORTED_LOCATION "${{LOCATION}}")
include("{MODULE}")
"""
LIT = """#include <level.h>
float4 vertex() : SV_Position { return LEVEL; }
float main() : SV_Target { return LEVEL; }
float pixel() : SV_Target {
#ifdef FOG
    return FOG;
#endif
    return LEVEL * LIGHTS;
}"""
GENERATORS = [name for name, tool in (("Ninja", "ninja"), ("Unix Makefiles", "make"))
              if shutil.which(tool)]


class AddShaders(Desk):
    def cmake(self, *arguments: str, status: int = 0) -> str:
        done = subprocess.run(["cmake", *arguments], cwd=self.folder, text=True, check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def configure(self, calls: str, *flags: str, status: int = 0) -> str:
        self.given("CMakeLists.txt", START + calls)
        self.given("a lit.hlsl", LIT)
        self.given("second/level.h", "#define LEVEL 2")
        return self.cmake("-S.", "-Bbuild", f"-DLOCATION={UMBER}", *flags, status=status)

    def build(self, says: str) -> None:
        self.assertIn(says, self.cmake("--build", "build"))

    def assert_as_alone(self, name: str, flags: str) -> None:
        alone = self.umber("-Ifirst", "-Isecond", *flags.split(), "a lit.hlsl", "-Fo", "-")
        self.assertEqual(self.read(f"build/{name}"), alone)

    def test_entry_points_and_permutations(self) -> None:
        self.configure("""
            umber_add_shaders(lit SOURCES "a lit.hlsl" PROFILE ps_6_0 FORMAT spirv C_HEADERS
                ENTRY_POINTS vertex:vs_6_0 pixel PERMUTATIONS LIGHTS=0,4 FOG=,0.5
                OUTPUT_DIRECTORY $<CONFIG> OPTIONS -I ${CMAKE_SOURCE_DIR}/second)
            """, "-DCMAKE_BUILD_TYPE=Debug")
        self.build("8 compiled")
        self.assert_as_alone("Debug/a lit_vertex_0_.spv", "-spirv -T vs_6_0 -E vertex -DLIGHTS=0")
        pixel = "-spirv -T ps_6_0 -E pixel -DLIGHTS=4"
        self.assert_as_alone("Debug/a lit_pixel_4_.spv", pixel)
        self.assert_as_alone("Debug/a lit_pixel_4_0.5.spv", f"{pixel} -DFOG=0.5")
        header = self.read("build/Debug/a lit_pixel_4_0.5.spv.h")
        self.assertIn(b" g_a_lit_pixel_4_0_5_spv[]", header)

    def test_only_what_changed(self) -> None:
        for generator in GENERATORS:
            self.setUp()
            self.configure("""
                umber_add_shaders(lit PROFILE ps_6_0 ENTRY pixel SOURCES "a lit.hlsl" OPTIONS
                    -I${CMAKE_SOURCE_DIR}/first -I${CMAKE_SOURCE_DIR}/second $<$<CONFIG:No>:-Zi>
                    -DLIGHTS=$<IF:1,3,5>)
                add_custom_command(OUTPUT packed DEPENDS ${lit_OUTPUTS} VERBATIM
                                   COMMAND ${CMAKE_COMMAND} -E copy ${lit_OUTPUTS} packed)
                add_custom_target(pack ALL DEPENDS packed)""", "-G", generator)
            self.build("1 compiled")
            packed = (self.folder / "build/packed").stat().st_mtime_ns
            self.build("1 up to date")
            self.given("second/level.h", "#define LEVEL 2 // as before")
            self.build("1 compiled")
            self.assertEqual((self.folder / "build/packed").stat().st_mtime_ns, packed)
            self.given("first/level.h", "#define LEVEL 7")
            self.build("1 compiled")
            self.assert_as_alone("packed", "-T ps_6_0 -E pixel -DLIGHTS=3")
            (self.folder / "build/lit/a lit.dxil").unlink()
            self.build("1 compiled")

    def test_lists_of_options(self) -> None:
        self.configure("""
            add_library(engine INTERFACE)
            target_include_directories(engine INTERFACE first second)
            set(folders $<TARGET_PROPERTY:engine,INTERFACE_INCLUDE_DIRECTORIES>)
            set(macros -DLIGHTS=1 "-DFOG=(1 + 2)")
            umber_add_shaders(lit PROFILE ps_6_0 ENTRY pixel SOURCES "a lit.hlsl"
                              OPTIONS "${macros}" "-I$<JOIN:${folders},;-I>"
                                      "$<$<CONFIG:Debug>:-Od;-spirv>")
            """, "-DCMAKE_BUILD_TYPE=Debug")
        self.build("1 compiled")
        self.assert_as_alone("lit/a lit.dxil",
                             "-T ps_6_0 -E pixel -DLIGHTS=1 -DFOG=(1+2) -Od -spirv")

    def test_host_command(self) -> None:
        self.configure("""umber_add_shaders(lit PROFILE ps_6_0 SOURCES "a lit.hlsl"
                                            OPTIONS -I ../second -DLIGHTS=1)""",
                       "-DLOCATION=/for/another/machine", f"-DUMBER_HOST_COMMAND={UMBER}")
        self.build("1 compiled")
        self.assert_as_alone("lit/a lit.dxil", "-T ps_6_0 -DLIGHTS=1")

    def test_mistakes(self) -> None:
        for arguments, says in (("", "a PROFILE and SOURCES"),
                                ("PROFILE ps_6_0 HEADERS", "does not expect 'HEADERS'"),
                                ("ENTRY_POINTS pixel", "'pixel' needs a PROFILE"),
                                ("ENTRY a ENTRY_POINTS b", "exclude each other"),
                                ("PROFILE ps_6_0 PERMUTATIONS FOG", "a macro and its values"),
                                ("other/a.hlsl PROFILE ps_6_0", "would both be compiled")):
            self.assertIn(says, self.configure(f"umber_add_shaders(lit SOURCES a.hlsl {arguments})",
                                               status=1))


if __name__ == "__main__":
    unittest.main()

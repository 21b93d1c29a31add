"""Judges a test's SPIR-V: spirv-val must accept it, then the Vulkan executor runs it."""

from __future__ import annotations

import os
import struct
import subprocess
from pathlib import Path

from case import Case, Failure, Resource, Results
from poison import poisoned

FLAGS = ["-spirv"]
OP_ENTRY_POINT = 15
HEADER_BYTES = 20
# The executor's name for each SPIR-V execution model.
STAGES = {0: "vertex", 1: "hull", 2: "domain", 3: "geometry", 4: "pixel", 5: "compute",
          5313: "generation", 5314: "intersection", 5315: "any-hit", 5316: "closest-hit",
          5317: "miss", 5318: "callable", 5364: "amplification", 5365: "mesh"}
# The executor's name for each kind of resource in each kind of register.
DESCRIPTORS = {("buffer", "b"): "uniform", ("buffer", "t"): "storage", ("buffer", "u"): "storage",
               ("texels", "t"): "texels", ("texels", "u"): "storage-texels",
               ("texture", "t"): "image", ("texture", "u"): "storage-image",
               ("sampler", "s"): "sampler", ("scene", "t"): "scene"}


def judge(command: list[str | Path], text: str = "", env: dict[str, str] | None = None) -> str:
    try:
        done = subprocess.run(command, input=text, env=env, capture_output=True, text=True,
                              check=False)
    except FileNotFoundError as error:
        raise Failure(f"{command[0]} is missing: run tools/test.sh") from error
    if done.returncode != 0:
        raise Failure(f"{command[0]} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def validate(case: Case, module: Path) -> None:
    environment = "vulkan1.0"
    layout = "--relax-block-layout"
    for flag in case.flags:
        if flag.startswith("-fspv-target-env="):
            environment = flag.partition("=")[2].replace("spirv", "spv")
        elif flag in ("-fvk-use-dx-layout", "-fvk-use-scalar-layout"):
            layout = "--scalar-block-layout"
    judge(["spirv-val", layout, "--target-env", environment, module])


def entry_points(module: Path) -> list[tuple[str, str]]:
    """Returns the stage and name of each, by name, which is the order of the shader tables."""
    data = module.read_bytes()
    found = []
    offset = HEADER_BYTES
    while offset < len(data):
        opcode, words = struct.unpack_from("<HH", data, offset)
        if opcode == OP_ENTRY_POINT:
            (model,) = struct.unpack_from("<I", data, offset + 4)
            found.append((STAGES[model], data[offset + 12:].partition(b"\0")[0].decode()))
        offset += words * 4
    return sorted(found)


def blob(data: bytes) -> str:
    return f"{len(data)} {data.hex(' ')}"


def describe(resource: Resource) -> str:
    kind, slot, details, data = resource
    if kind == "texture":
        shape, texel_format, size, *levels = details
        details = [shape, texel_format, *[*size.split("x"), "1", "1"][:3], *(levels or ["1"])]
    elif kind == "sampler":
        details = [*details, "never"][:3]
    return (f"resource {DESCRIPTORS[kind, slot.letter]} {slot.space} {slot.number} {blob(data)} "
            + " ".join(details))


def lavapipe_environment(judges: Path) -> dict[str, str]:
    drivers = [path for root in (judges, Path("/usr"))
               for path in sorted(root.glob("share/vulkan/icd.d/lvp_icd*.json"))]
    if not drivers:
        raise Failure("lavapipe is missing: run tools/test.sh")
    return {**os.environ, "VK_DRIVER_FILES": str(drivers[0]),
            "MESA_SHADER_CACHE_DISABLE": "true", "ASAN_OPTIONS": "detect_leaks=0"}


def execute(case: Case, modules: list[Path], executor: Path, judges: Path) -> Results:
    plan = [f"shader {stage} {name} {blob(poisoned(module.read_bytes()))}"
            for module in modules for stage, name in entry_points(module)]
    plan += [describe(resource) for resource in case.resources]
    plan += [f"constant {number} {blob(data)}" for number, data in case.constants.items()]
    plan += [f"attribute {name} {blob(data)}" for name, data in case.attributes]
    plan += [f"push {blob(case.push)}", " ".join(case.action)]

    environment = lavapipe_environment(judges)
    *contents, target = map(bytes.fromhex,
                            judge([executor], "\n".join(plan), environment).splitlines())
    slots = [resource.slot for resource in case.resources]
    return Results({slot: contents[slots.index(slot)] for slot in slots}, target)

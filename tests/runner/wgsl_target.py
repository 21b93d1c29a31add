"""Judges a test's WGSL: naga must accept it, and then Dawn runs it on lavapipe."""

from __future__ import annotations

import json
import re
import struct
from pathlib import Path

from case import TARGET_SIZE, Case, Failure, Resource, Results
from spirv_target import judge, lavapipe_environment

# WebGPU's y points up, and the tests' expectations are Vulkan's.
FLAGS = ["-wgsl", "-fvk-invert-y", "-Wno-wgsl-renamed", "-Wno-wgsl-layout"]
LIMIT = re.compile(r":\d+:\d+: (error: WGSL cannot express "
                   r"|warning: .*\[-Wwgsl-(feature|difference)\])")
FORMATS = {"r32f": "r32float", "r32i": "r32sint", "r32u": "r32uint", "rg32f": "rg32float",
           "rgba32f": "rgba32float", "rgba8": "rgba8unorm", "d32f": "depth32float"}
ATTRIBUTES = {"r32f": "float32", "r32i": "sint32", "r32u": "uint32", "rg32f": "float32x2",
              "rgba32f": "float32x4", "rgba8": "unorm8x4"}
OVERRIDES = {"bool": "<I", "u32": "<I", "i32": "<i", "f32": "<f", "f16": "<e"}


def is_own(case: Case) -> bool:
    """Whether the test is for WGSL alone, and so may not pass by being refused."""
    return case.path.parent.name == "wgsl"


def applies(case: Case) -> bool:
    """Whether a test for SPIR-V has results that WebGPU could give."""
    return (bool(case.expectations) and not case.diagnostics
            and case.action[0] in ("dispatch", "draw") and "patch" not in case.action)


def describe(resource: Resource, earlier: list[Resource]) -> dict[str, object]:
    """A register that is declared again is an array, whose elements have a binding each."""
    kind, slot, details, data = resource
    binding = slot.number + sum(other.slot == slot for other in earlier)
    described: dict[str, object] = {"kind": kind, "group": slot.space, "binding": binding,
                                    "data": data.hex(), "details": details}
    if kind == "texture":
        shape, texel_format, size, *levels = details
        described |= {"shape": shape.replace("array", "-array"), "format": FORMATS[texel_format],
                      "size": [int(side) for side in [*size.split("x"), "1", "1"][:3]],
                      "levels": int(levels[0]) if levels else 1}
    return described


def describe_shader(case: Case, module: Path) -> dict[str, object]:
    code = module.read_text(encoding="utf-8")
    constants = {number: struct.unpack_from(OVERRIDES[scalar], case.constants[int(number)])[0]
                 for number, scalar in re.findall(r"@id\((\d+)\) override \w+: (\w+)", code)
                 if int(number) in case.constants}
    return {"code": code, "constants": constants}


def check_with_naga(codes: list[object], judges: Path, environment: dict[str, str]) -> None:
    deno = next(judges.glob("naga/node_modules/@deno/*/deno"), None)
    if not deno:
        raise Failure("Deno, which holds naga, is missing: run tools/test.sh")
    codes = [code for code in codes if "enable subgroups" not in str(code)]  # naga has none yet
    judge([deno, "run", "--unstable-webgpu", "--no-config", Path(__file__).with_name("naga.mjs")],
          json.dumps(codes), {**environment, "DENO_NO_UPDATE_CHECK": "1"})


def execute(case: Case, modules: list[Path], judges: Path) -> Results:
    dawn = judges / "dawn/node_modules/webgpu/index.js"
    if not dawn.exists():
        raise Failure("Dawn is missing: run tools/test.sh")
    shaders = [describe_shader(case, module) for module in modules]
    plan = {"shaders": shaders,
            "resources": [describe(resource, case.resources[:i])
                          for i, resource in enumerate(case.resources)],
            "attributes": [{"format": ATTRIBUTES[name], "data": data.hex()}
                           for name, data in case.attributes],
            "push": case.push.hex(), "action": case.action, "targetSize": TARGET_SIZE}
    environment = {**lavapipe_environment(judges), "LD_LIBRARY_PATH": str(judges / "lib")}
    check_with_naga([shader["code"] for shader in shaders], judges, environment)
    printed = judge(["node", Path(__file__).with_name("dawn.mjs"), dawn], json.dumps(plan),
                    environment)
    *contents, target = map(bytes.fromhex, json.loads(printed.splitlines()[-1]))
    return Results({resource.slot: data for resource, data in zip(case.resources, contents)},
                   target)

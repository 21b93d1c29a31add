#!/usr/bin/env python3
"""Generates src/spirv/core/generated/ from the JSON grammars of Khronos's SPIRV-Headers.

src/spirv/core/grammar.h describes the tables. spirv_supplement.json holds, in the grammar's own
form, rows that Khronos published after the release of the headers that the tables come from.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]

OUTPUT = Path(__file__).resolve().parent.parent / "src/spirv/core/generated"
SUPPLEMENT = Path(__file__).resolve().with_name("spirv_supplement.json")
COLUMNS = 100
NAME_CHUNK = 2048  # SPIRV_NAME_CHUNK
OPCODE_PAGE = 64  # SPIRV_OPCODE_PAGE
QUANTIFIERS = {None: 0, "?": 1, "*": 2}
CATEGORIES = {"Id": "ID", "Literal": "LITERAL", "Composite": "PAIR", "ValueEnum": "ENUM",
              "BitEnum": "MASK", "Set": "SET"}
# These add no instruction and no enumerant, so no grammar names them.
OTHER_EXTENSIONS = ["SPV_KHR_non_semantic_info", "SPV_AMD_gcn_shader", "SPV_AMD_gpu_shader_int16",
                    "SPV_AMD_gpu_shader_half_float", "SPV_AMD_shader_trinary_minmax"]


class InstructionSet(NamedTuple):
    kind: str
    import_name: str  # a final dot stands for any version
    file: str
    prefix: str | None = None  # of its C enumerators, if it gets any


SETS = [
    InstructionSet("Glsl", "GLSL.std.450", "glsl.std.450", "SpvGlsl"),
    InstructionSet("ShaderDebugInfo", "NonSemantic.Shader.DebugInfo.",
                   "nonsemantic.shader.debuginfo", "Spv"),
    InstructionSet("DebugPrintf", "NonSemantic.DebugPrintf", "nonsemantic.debugprintf", "Spv"),
    InstructionSet("DebugBreak", "NonSemantic.DebugBreak", "nonsemantic.debugbreak"),
    InstructionSet("ClspvReflection", "NonSemantic.ClspvReflection.",
                   "nonsemantic.clspvreflection"),
    InstructionSet("VkspReflection", "NonSemantic.VkspReflection.", "nonsemantic.vkspreflection"),
    InstructionSet("OpenCl", "OpenCL.std", "opencl.std.100"),
    InstructionSet("OpenClDebugInfo", "OpenCL.DebugInfo.100", "opencl.debuginfo.100"),
    InstructionSet("OldDebugInfo", "DebugInfo", "debuginfo"),
    InstructionSet("AmdGcnShader", "SPV_AMD_gcn_shader", "spv-amd-gcn-shader"),
    InstructionSet("AmdShaderBallot", "SPV_AMD_shader_ballot", "spv-amd-shader-ballot"),
    InstructionSet("AmdVertexParameter", "SPV_AMD_shader_explicit_vertex_parameter",
                   "spv-amd-shader-explicit-vertex-parameter"),
    InstructionSet("AmdTrinaryMinMax", "SPV_AMD_shader_trinary_minmax",
                   "spv-amd-shader-trinary-minmax"),
    InstructionSet("Tosa", "TOSA.001000.1", "tosa.001000.1"),
    InstructionSet("ArmMotionEngine", "Arm.MotionEngine.100", "arm.motion-engine.100"),
    InstructionSet("ArmMlOperations", "Arm.ExperimentalMLOperations.1",
                   "arm.experimental-ml-operations"),
    InstructionSet("GraphDebugInfo", "NonSemantic.Graph.DebugInfo.",
                   "nonsemantic.graph.debuginfo"),
]


class Kind(NamedTuple):
    """An operand kind, or another family of named numbers such as the opcodes."""

    name: str
    category: str
    entries: list[Json]
    prefix: str | None  # of its C enumerators, if it gets any
    label: str  # its name in the tables
    scope: str = ""  # the instruction set whose own operand kinds its entries may use


def instructions(grammar: Json) -> list[Json]:
    return [{**row, "name": row["opname"], "value": row["opcode"]}
            for row in grammar["instructions"]]


def operand_kinds(grammar: Json, scope: str, has_enumerators: bool) -> list[Kind]:
    kinds = []
    for kind in grammar.get("operand_kinds", []):
        entries = [{**row, "name": row["enumerant"], "value": int(str(row["value"]), 0),
                    "operands": row.get("parameters", [])} for row in kind.get("enumerants", [])]
        prefix = "Spv" + kind["kind"] if has_enumerators and entries else None
        kinds.append(Kind(scope + kind["kind"], kind["category"], entries, prefix, kind["kind"],
                          scope))
    return kinds


def load_kinds(folder: Path, core: Json, newer_sets: Json) -> list[Kind]:
    kinds = [Kind("Opcode", "ValueEnum", instructions(core), "Spv", "opcode")]
    kinds += operand_kinds(core, "", True)
    sets = []
    for row in SETS:
        path = folder / f"extinst.{row.file}.grammar.json"
        grammar = newer_sets.get(row.file) or json.loads(path.read_text("utf-8"))
        kinds += operand_kinds(grammar, row.kind, row.prefix is not None)
        sets.append(Kind(row.kind, "Set", instructions(grammar), row.prefix, row.import_name,
                         row.kind))
    names = {name for kind in kinds + sets for entry in kind.entries
             for name in entry.get("extensions", [])} | set(OTHER_EXTENSIONS)
    extensions = [{"name": name, "value": value} for value, name in enumerate(sorted(names))]
    return [*kinds, Kind("Extension", "ValueEnum", extensions, "", "extension"), *sets]


def wrap(items: Iterable[object]) -> list[str]:
    lines: list[str] = []
    for item in items:
        if not lines or len(lines[-1]) + len(f" {item},") > COLUMNS:
            lines.append("   ")
        lines[-1] += f" {item},"
    return lines


def enum(name: str, items: Iterable[str]) -> list[str]:
    return [f"typedef enum {name} {{", *wrap(items), f"}} {name};"]


def array(declaration: str, items: Iterable[object]) -> list[str]:
    return [f"const {declaration} = {{", *wrap(items), "};"]


def braces(*fields: object) -> str:
    return "{" + ",".join(map(str, fields)) + "}"


def enumerators(kind: Kind) -> list[str]:
    suffix = "Mask" if kind.category == "BitEnum" else ""
    items, following = [], 0
    for entry in sorted(kind.entries, key=lambda entry: entry["value"]):
        value = entry["value"]
        if value < 2**31:  # an enumerator is an int
            explicit = f" = {value:#x}" if suffix else f" = {value}" if value != following else ""
            items.append(f"{kind.prefix}{entry['name']}{suffix}{explicit}")
        following = value + 1
    noun = "Instruction" if kind.category == "Set" else suffix
    return enum(f"Spv{kind.name}{noun}", items)


def class_name(tag: str) -> str:
    return "SPIRV_CLASS_" + re.sub(r"\W", "_", tag.strip("@")).upper()


def operand_name(operand: Json) -> str:
    return " ".join(re.sub(r"['\"\\+~]", "", operand.get("name", "")).split(",")[0].split())


def version(text: str) -> int:
    return 0xFF if text == "None" else int(text.replace(".", ""), 16)


class Pool:
    """A flat array in which equal runs are stored once."""

    def __init__(self) -> None:
        self.items: list[object] = []
        self.starts: dict[tuple[object, ...], int] = {}

    def add(self, run: Iterable[object]) -> int:
        key = tuple(run)
        if key not in self.starts:
            self.starts[key] = len(self.items)
            self.items += key
        return self.starts[key]


class Names:
    """Strings, in chunks that stay under every compiler's limit on the length of a literal."""

    def __init__(self) -> None:
        self.chunks = ["\0"]
        self.offsets = {"": 0}

    def add(self, name: str) -> int:
        if name not in self.offsets:
            if len(self.chunks[-1]) + len(name) + 1 >= NAME_CHUNK:
                self.chunks.append("")
            self.offsets[name] = (len(self.chunks) - 1) * NAME_CHUNK + len(self.chunks[-1])
            self.chunks[-1] += name + "\0"
        return self.offsets[name]

    def lines(self) -> list[str]:
        lines = ["const char spirv_names[][SPIRV_NAME_CHUNK] = {"]
        for chunk in self.chunks:
            escaped = re.sub(r"\x00(?=\d)", r"\\000", chunk).replace("\0", r"\0")
            lines += [f'    "{part}"' for part in re.findall(r"(?:\\000|\\0|.){1,86}", escaped)]
            lines[-1] += ","
        return [*lines, "};"]


class Tables:
    def __init__(self, kinds: list[Kind], classes: list[str]) -> None:
        self.kinds = kinds
        self.classes = classes
        self.kind_numbers = {kind.name: number for number, kind in enumerate(kinds)}
        self.values = {(kind.name, name): entry["value"] for kind in kinds for entry in kind.entries
                       for name in [entry["name"], *entry.get("aliases", [])]}
        self.names, self.operands, self.needs, self.lists = Names(), Pool(), Pool(), Pool()
        self.entries: list[str] = []
        self.aliases: list[str] = []
        self.kind_rows: list[str] = []
        self.opcodes: dict[int, int] = {}
        for kind in kinds:  # first, so that their offsets fit 16 bits
            for entry in kind.entries:
                for operand in entry.get("operands", []):
                    self.names.add(operand_name(operand))
        for kind in kinds:
            self.add_kind(kind)

    def add_kind(self, kind: Kind) -> None:
        self.kind_rows.append(braces(self.names.add(kind.label), len(self.entries),
                                     len(kind.entries), "SPIRV_" + CATEGORIES[kind.category]))
        for entry in sorted(kind.entries, key=lambda entry: entry["value"]):
            if kind.name == "Opcode":
                self.opcodes[entry["value"]] = len(self.entries) + 1
            for alias in entry.get("aliases", []):
                self.aliases.append(braces(self.names.add(alias), len(self.entries)))
            operands = [self.operand(kind, operand) for operand in entry.get("operands", [])]
            self.entries.append(braces(
                entry["value"], self.names.add(entry["name"]), self.operands.add(operands),
                self.needs.add([self.need(entry)]), len(operands), self.kind_numbers[kind.name],
                self.classes.index(entry.get("class", self.classes[0]))))

    def operand(self, owner: Kind, operand: Json) -> str:
        name = operand["kind"]
        number = self.kind_numbers.get(owner.scope + name) or self.kind_numbers[name]
        return braces(number, QUANTIFIERS[operand.get("quantifier")],
                      self.names.add(operand_name(operand)))

    def need(self, entry: Json) -> str:
        capabilities = [self.values["Capability", name] for name in entry.get("capabilities", [])]
        extensions = [self.values["Extension", name] for name in entry.get("extensions", [])]
        return braces(self.lists.add(capabilities), self.lists.add(extensions), len(capabilities),
                      len(extensions), version(entry.get("version", "1.0")),
                      version(entry.get("lastVersion", "None")))

    def opcode_lines(self) -> list[str]:
        pages = Pool()
        directory = [pages.add(self.opcodes.get(first + i, 0) for i in range(OPCODE_PAGE))
                     for first in range(0, max(self.opcodes) + 1, OPCODE_PAGE)]
        return [*array("uint16_t spirv_opcode_pages[]", directory),
                *array("uint16_t spirv_opcode_entries[]", pages.items)]


def merged(rows: list[Json], newer: list[Json], key: str) -> list[Json]:
    return list({row[key]: row for row in rows + newer}.values())


def add_supplement(core: Json, supplement: Json) -> None:
    core["instructions"] = merged(core["instructions"], supplement["instructions"], "opcode")
    for kind in core["operand_kinds"]:
        if newer := supplement["enumerants"].get(kind["kind"]):
            kind["enumerants"] = merged(kind["enumerants"], newer, "value")


def generate(folder: Path) -> dict[str, str]:
    core = json.loads((folder / "spirv.core.grammar.json").read_text("utf-8"))
    supplement = json.loads(SUPPLEMENT.read_text("utf-8"))
    add_supplement(core, supplement)
    kinds = load_kinds(folder, core, supplement["sets"])
    classes = [row["tag"] for row in core["instruction_printing_class"]]
    tables = Tables(kinds, classes)
    capabilities = max(value for (kind, _), value in tables.values.items() if kind == "Capability")
    counts = {"KIND_COUNT": len(kinds), "ENTRY_COUNT": len(tables.entries),
              "ALIAS_COUNT": len(tables.aliases), "OPCODE_LIMIT": max(tables.opcodes) + 1,
              "CAPABILITY_LIMIT": capabilities + 1,
              "EXTENSION_COUNT": len(kinds[tables.kind_numbers["Extension"]].entries)}

    def enums(are_instructions: bool) -> list[str]:
        return [line for kind in kinds if kind.prefix is not None
                and (kind.name == "Opcode" or kind.category == "Set") == are_instructions
                for line in enumerators(kind)]

    files = {
        "opcodes.h": [*enums(True), *enum("SpirvClass", map(class_name, classes)),
                      *enum("SpirvKind", (f"SpvKind{kind.name}" for kind in kinds)),
                      "enum {", *wrap(f"SPIRV_{k} = {v}" for k, v in counts.items()), "};"],
        "enums.h": enums(False),
        "entries.c": array("SpirvEntry spirv_entries[]", tables.entries),
        "names.c": tables.names.lines(),
        "tables.c": [*array("SpirvKindInfo spirv_kinds[]", tables.kind_rows),
                     *array("SpirvOperand spirv_operands[]", tables.operands.items),
                     *array("SpirvNeeds spirv_needs[]", tables.needs.items),
                     *array("uint16_t spirv_need_lists[]", tables.lists.items),
                     *array("SpirvAlias spirv_aliases[]", tables.aliases), *tables.opcode_lines()],
    }
    return {name: framed(name, lines, core) for name, lines in files.items()}


def framed(name: str, lines: list[str], core: Json) -> str:
    revision = "{major_version}.{minor_version} revision {revision}".format(**core)
    head = ["// Generated by tools/generate_spirv_tables.py. Do not edit.",
            f"// From the SPIR-V grammar, {revision}.", "// " + "; ".join(core["copyright"][:2]),
            "// clang-format off"]
    if name.endswith(".c"):
        return "\n".join([*head, '#include "spirv/core/grammar.h"', *lines, ""])
    guard = "UMBER_SPIRV_CORE_GENERATED_" + name.upper().replace(".", "_")
    return "\n".join([*head, f"#ifndef {guard}", f"#define {guard}", *lines, "#endif", ""])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammars", type=Path, help="SPIRV-Headers' include/spirv/unified1")
    parser.add_argument("--check", action="store_true", help="fail if the output is out of date")
    arguments = parser.parse_args()
    is_stale = False
    for name, text in generate(arguments.grammars).items():
        path = OUTPUT / name
        if not arguments.check:
            OUTPUT.mkdir(exist_ok=True)
            path.write_bytes(text.encode())
        elif not path.exists() or path.read_text("utf-8") != text:
            print(f"{path} is out of date; run {parser.prog} without --check", file=sys.stderr)
            is_stale = True
    return int(is_stale)


if __name__ == "__main__":
    sys.exit(main())

"""Fills a SPIR-V module's undefined values and unset variables with 0xcd bytes.

A driver tends to make them zero, which hides code that relies on them.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator

OP_UNDEF, OP_CONSTANT_TRUE, OP_CONSTANT, OP_CONSTANT_COMPOSITE = 1, 41, 43, 44
OP_FUNCTION, OP_VARIABLE, OP_COPY_OBJECT = 54, 59, 83
BOOL, INT, FLOAT, VECTOR, MATRIX, ARRAY, STRUCT, POINTER = 20, 21, 22, 23, 24, 28, 30, 32
PRIVATE_STORAGE, FUNCTION_STORAGE = 6, 7
HEADER_WORDS, BOUND = 5, 3
MAX_PARTS = 65_532

# The opcode, then the operands.
Instruction = list[int]


def instructions(module: bytes) -> Iterator[Instruction]:
    offset = HEADER_WORDS * 4
    while offset < len(module):
        opcode, count = struct.unpack_from("<HH", module, offset)
        yield [opcode, *struct.unpack_from(f"<{count - 1}I", module, offset + 4)]
        offset += count * 4


class Poisoner:
    def __init__(self, bound: int) -> None:
        self.bound = bound
        self.declarations: list[Instruction] = []
        self.code: list[Instruction] = []
        self.types: dict[int, Instruction] = {}
        self.constants: dict[int, int] = {}
        self.poisons: dict[int, int | None] = {}

    def definition(self, type_id: int) -> Instruction | None:
        """A constant's opcode and value, or None for a type that has no constants."""
        kind, *operands = self.types.get(type_id, [POINTER])
        if kind == BOOL:
            return [OP_CONSTANT_TRUE]
        if kind in (INT, FLOAT):
            width = operands[0]
            return [OP_CONSTANT, *([0x4dcd] if width == 16 else [0xcdcdcdcd] * (width // 32))]
        if kind in (VECTOR, MATRIX):
            parts = operands[:1] * operands[1]
        elif kind == ARRAY and operands[1] in self.constants:
            parts = operands[:1] * min(self.constants[operands[1]], MAX_PARTS + 1)
        elif kind == STRUCT:
            parts = operands
        else:
            return None
        values = [value for part in parts if (value := self.poison(part))]
        return [OP_CONSTANT_COMPOSITE, *values] if len(parts) == len(values) <= MAX_PARTS else None

    def poison(self, type_id: int) -> int | None:
        if type_id not in self.poisons:
            self.poisons[type_id] = None
            if definition := self.definition(type_id):
                self.declarations.append([definition[0], type_id, self.bound, *definition[1:]])
                self.poisons[type_id] = self.bound
                self.bound += 1
        return self.poisons[type_id]

    def add(self, instruction: Instruction) -> None:
        opcode, *operands = instruction
        if BOOL <= opcode <= POINTER:
            self.types[operands[0]] = [opcode, *operands[1:]]
        elif opcode == OP_CONSTANT:
            self.constants[operands[1]] = operands[2]
        elif opcode == OP_UNDEF and (definition := self.definition(operands[0])):
            instruction = ([OP_COPY_OBJECT, *operands, self.poison(operands[0]) or 0] if self.code
                           else [definition[0], *operands, *definition[1:]])
        elif opcode == OP_VARIABLE and operands[2:] in ([PRIVATE_STORAGE], [FUNCTION_STORAGE]):
            initialiser = self.poison(self.types[operands[0]][-1])
            instruction = [*instruction, initialiser] if initialiser else instruction
        (self.code if self.code or opcode == OP_FUNCTION else self.declarations).append(instruction)


def poisoned(module: bytes) -> bytes:
    words = list(struct.unpack_from(f"<{HEADER_WORDS}I", module))
    poisoner = Poisoner(words[BOUND])
    for instruction in instructions(module):
        poisoner.add(instruction)
    words[BOUND] = poisoner.bound
    for opcode, *operands in poisoner.declarations + poisoner.code:
        words += [(len(operands) + 1) << 16 | opcode, *operands]
    return struct.pack(f"<{len(words)}I", *words)

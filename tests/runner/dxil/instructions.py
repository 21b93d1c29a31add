"""What LLVM's own operators compute."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .llvm import Instruction
from .values import WIDTHS, Scalar, Value, convert, element_pointer, lane_of, make, make_bits

Binary = Callable[[Any, Any], Any]


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def quotient(a: int, b: int) -> int:
    """Towards zero. Direct3D's division by zero gives all ones."""
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1) if b else -1


def remainder(a: int, b: int) -> int:
    return a - b * quotient(a, b) if b else -1


OPERATORS: dict[str, Binary] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "udiv": quotient,
    "sdiv": quotient, "urem": remainder, "srem": remainder, "and": operator.and_,
    "or": operator.or_, "xor": operator.xor, "shl": operator.lshift, "lshr": operator.rshift,
    "ashr": operator.rshift, "fadd": operator.add, "fsub": operator.sub, "fmul": operator.mul,
    "fdiv": divide, "frem": lambda a, b: math.fmod(a, b) if b and math.isfinite(a) else math.nan,
    # Those that only `atomicrmw` has.
    "xchg": lambda _, b: b, "min": min, "max": max, "umin": min, "umax": max}
SIGNED = ("sdiv", "srem", "ashr", "min", "max", "sext", "sitofp", "fptosi")
SHIFTS = ("shl", "lshr", "ashr")
CONVERSIONS = ("trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp")
RELATIONS: dict[str, Binary] = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt,
                                "le": operator.le, "gt": operator.gt, "ge": operator.ge,
                                "rd": lambda a, b: True, "no": lambda a, b: False}


def apply(name: str, a: Scalar, b: Scalar) -> Scalar:
    if name in SHIFTS and b.bits >= WIDTHS[a.type]:
        return make(a.type, 0xcdcdcdcdcdcdcdcd)  # undefined
    return make(a.type, OPERATORS[name](a.number(name in SIGNED), b.number(name in SIGNED)))


def compare(predicate: str, a: Scalar, b: Scalar) -> bool:
    x, y = a.number(predicate[0] == "s"), b.number(predicate[0] == "s")
    if math.isnan(x) or math.isnan(y):
        return predicate[0] == "u"
    return bool(RELATIONS[predicate[-2:]](x, y))


def compute(instruction: Instruction, operands: list[Value]) -> Value:
    """For an instruction that neither branches, calls nor touches memory."""
    opcode, first = instruction.opcode, operands[0]
    if opcode in ("extractvalue", "extractelement"):
        return first[operands[1].bits]
    if opcode == "insertelement":
        return [operands[1] if i == operands[2].bits else lane for i, lane in enumerate(first)]
    if opcode == "shufflevector":  # an undefined place in the mask may be any lane
        both = first + operands[1]
        return [both[place.bits % len(both)] for place in operands[2]]
    if isinstance(first, list):
        return [compute(replace(instruction, type=lane_of(instruction.type, i)),
                        [lane_of(one, i) for one in operands]) for i in range(len(first))]
    if opcode in CONVERSIONS:
        return convert(first, instruction.type, opcode in SIGNED)
    if opcode == "bitcast":
        return make_bits(instruction.type, first.bits) if isinstance(first, Scalar) else first
    if opcode in ("icmp", "fcmp"):
        return make("i1", compare(instruction.words[-1], *operands))
    if opcode == "select":
        return operands[1 if first.bits else 2]
    if opcode == "getelementptr":
        return element_pointer(instruction.type, first, operands[1:])
    return apply(opcode, *operands)

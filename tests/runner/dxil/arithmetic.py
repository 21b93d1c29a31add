"""The operations whose result depends on their arguments alone."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from .instructions import divide
from .threads import Call, operation
from .values import WIDTHS, Scalar, Value, convert, make, make_bits

LEAST_NORMAL = {"half": 2.0**-14, "float": 2.0**-126}


def whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(rounding(x), x) if math.isfinite(x) else x


def ignoring_nan(choose: Callable[[float, float], float]) -> Callable[[float, float], float]:
    return lambda a, b: b if math.isnan(a) else a if math.isnan(b) else choose(a, b)


def dot(*lanes: float) -> float:
    return sum(a * b for a, b in zip(lanes, lanes[len(lanes) // 2:]))


def fused(*abc: float) -> float:
    a, b, c = map(Fraction, abc) if all(map(math.isfinite, abc)) else abc
    return float(a * b + c)


def bytes_of(word: int, is_signed: bool = False) -> list[int]:
    return [make_bits("i8", word >> shift).number(is_signed) for shift in range(0, 32, 8)]


def masked_differences(reference: int, source: int, total: int) -> int:
    return total + sum(abs(a - b) for a, b in zip(bytes_of(reference), bytes_of(source)) if a)


# Each takes and gives numbers: {opcode: (name, function)}. Integers are unsigned.
FUNCTIONS: dict[int, tuple[str, Callable[..., Any]]] = {
    6: ("FAbs", abs),
    7: ("Saturate", lambda x: min(x, 1) if x > 0 else 0),
    8: ("IsNaN", math.isnan),
    9: ("IsInf", math.isinf),
    10: ("IsFinite", math.isfinite),
    12: ("Cos", math.cos),
    13: ("Sin", math.sin),
    14: ("Tan", math.tan),
    15: ("Acos", math.acos),
    16: ("Asin", math.asin),
    17: ("Atan", math.atan),
    18: ("Hcos", math.cosh),
    19: ("Hsin", lambda x: math.sinh(x) if abs(x) < 700 else x * math.inf),
    20: ("Htan", math.tanh),
    21: ("Exp", lambda x: 2.0**x),
    22: ("Frc", lambda x: x - whole(math.floor)(x)),
    23: ("Log", lambda x: math.log2(x) if x else -math.inf),
    24: ("Sqrt", math.sqrt),
    25: ("Rsqrt", lambda x: divide(1, math.sqrt(x))),
    26: ("Round_ne", whole(round)),
    27: ("Round_ni", whole(math.floor)),
    28: ("Round_pi", whole(math.ceil)),
    29: ("Round_z", whole(math.trunc)),
    31: ("Countbits", lambda x: bin(x).count("1")),
    32: ("FirstbitLo", lambda x: (x & -x).bit_length() - 1),
    35: ("FMax", ignoring_nan(max)),
    36: ("FMin", ignoring_nan(min)),
    39: ("UMax", max),
    40: ("UMin", min),
    44: ("UAddc", lambda a, b: [make("i32", a + b), make("i1", (a + b) >> 32)]),
    46: ("FMad", lambda a, b, c: a * b + c),
    47: ("Fma", fused),
    48: ("IMad", lambda a, b, c: a * b + c),
    49: ("UMad", lambda a, b, c: a * b + c),
    50: ("Msad", masked_differences),
    54: ("Dot2", dot),
    55: ("Dot3", dot),
    56: ("Dot4", dot),
    101: ("MakeDouble", lambda low, high: Scalar("double", high << 32 | low)),
    131: ("LegacyF16ToF32", lambda x: make_bits("half", x).real),
    162: ("Dot2AddHalf", lambda total, *lanes: total + dot(*lanes)),
    163: ("Dot4AddI8Packed", lambda c, a, b: c + dot(*bytes_of(a, True), *bytes_of(b, True))),
    164: ("Dot4AddU8Packed", lambda c, a, b: c + dot(*bytes_of(a), *bytes_of(b))),
}


def on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    def run(_: Call, *arguments: Scalar) -> Value:
        try:
            return function(*(argument.number(False) for argument in arguments))
        except ValueError:
            return math.nan
        except OverflowError:
            return math.inf
    return run


for opcode, (_, function) in FUNCTIONS.items():
    operation(opcode)(on_numbers(function))


@operation(11)
def is_normal(_: Call, x: Scalar) -> bool:
    return LEAST_NORMAL[x.type] <= abs(x.real) < math.inf


@operation(30)
def reverse_bits(_: Call, x: Scalar) -> int:
    return int(f"{x.bits:0{WIDTHS[x.type]}b}"[::-1], 2)


@operation(33)
def first_bit_high(_: Call, x: Scalar) -> int:
    """Counted from the top."""
    return WIDTHS[x.type] - x.bits.bit_length() if x.bits else -1


@operation(34)
def first_bit_signed_high(_: Call, x: Scalar) -> int:
    bits = max(x.signed, ~x.signed)
    return WIDTHS[x.type] - bits.bit_length() if bits else -1


@operation(37)
def signed_max(_: Call, a: Scalar, b: Scalar) -> int:
    return max(a.signed, b.signed)


@operation(38)
def signed_min(_: Call, a: Scalar, b: Scalar) -> int:
    return min(a.signed, b.signed)


@operation(102)
def split_double(_: Call, x: Scalar) -> list[Scalar]:
    return [make("i32", x.bits), make("i32", x.bits >> 32)]


@operation(130)
def legacy_f32_to_f16(_: Call, x: Scalar) -> int:
    """Towards zero, as Direct3D's functional specification has it."""
    nearest = convert(x, "half")
    return nearest.bits - (abs(nearest.real) > abs(x.real))


@operation(219)
def unpack4x8(call: Call, is_signed: Scalar, word: Scalar) -> list[Scalar]:
    return [make(call.type[0], byte) for byte in bytes_of(word.bits, bool(is_signed.bits))]


@operation(220)
def pack4x8(_: Call, mode: Scalar, *lanes: Scalar) -> int:
    least, most = [(-math.inf, math.inf), (0, 255), (-128, 127)][mode.bits]
    return sum(int(max(least, min(lane.signed, most))) % 256 << 8 * index
               for index, lane in enumerate(lanes))


@operation(309)
def vector_reduce_and(_: Call, lanes: list[Scalar]) -> int:
    return reduce(lambda a, b: a & b, (lane.bits for lane in lanes))


@operation(310)
def vector_reduce_or(_: Call, lanes: list[Scalar]) -> int:
    return reduce(lambda a, b: a | b, (lane.bits for lane in lanes))


@operation(311)
def vector_dot(_: Call, a: list[Scalar], b: list[Scalar]) -> float:
    return dot(*(lane.real for lane in a + b))

"""LLVM's types, and values of them.

A number is always held as its bits, so that a copy or a bitcast changes nothing, not even a NaN.
"""

from __future__ import annotations

import math
import struct
from typing import Any, NamedTuple, Union

FLOAT_CODES = {"half": "<e", "float": "<f", "double": "<d"}
WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "half": 16, "float": 32, "double": 64}
# What was never set has this in every byte, so that code which relies on it goes wrong.
POISON = b"\xcd"

# The name of a scalar type, "void" or "pointer"; or the types of an aggregate's parts.
Type = Union[str, list["Type"]]
# A Scalar, a Pointer, a list of values, or whatever an operation hands to another.
Value = Any


class Scalar(NamedTuple):
    type: str
    bits: int

    @property
    def signed(self) -> int:
        width = WIDTHS[self.type]
        return self.bits - (self.bits >> (width - 1) << width)

    @property
    def real(self) -> float:
        return float(struct.unpack(FLOAT_CODES[self.type], self.encoded())[0])

    def number(self, is_signed: bool) -> Value:
        return self.real if self.type in FLOAT_CODES else self.signed if is_signed else self.bits

    def encoded(self) -> bytes:
        return self.bits.to_bytes(size_of(self.type), "little")


class Pointer(NamedTuple):
    variable: str
    offset: int


def make(type_: str, number: float) -> Scalar:
    """Rounds to a float type, or wraps to an integer type."""
    if type_ not in FLOAT_CODES:
        return Scalar(type_, int(number) % (1 << WIDTHS[type_]))
    try:
        return decode(type_, struct.pack(FLOAT_CODES[type_], number))
    except OverflowError:
        return make(type_, math.copysign(math.inf, number))


def decode(type_: str, data: bytes | bytearray) -> Scalar:
    return make_bits(type_, int.from_bytes(data, "little"))


def make_bits(type_: str, bits: int) -> Scalar:
    return Scalar(type_, bits % (1 << WIDTHS[type_]))


def convert(value: Scalar, type_: str, is_signed: bool = True) -> Scalar:
    """The same number in another type. A float that no integer holds saturates, as in Direct3D."""
    number = value.number(is_signed)
    if value.type in FLOAT_CODES and type_ not in FLOAT_CODES:
        count = 1 << WIDTHS[type_]
        least = -count // 2 if is_signed else 0
        number = 0 if math.isnan(number) else max(least, min(number, least + count - 1))
    return make(type_, number)


def filled(type_: Type, byte: bytes) -> Value:
    if isinstance(type_, list):
        return [filled(part, byte) for part in type_]
    return decode(type_, byte * 8) if type_ in WIDTHS else None


def size_of(type_: Type) -> int:
    """Without padding: an address means something only to `getelementptr`."""
    if isinstance(type_, list):
        return sum(map(size_of, type_))
    return (WIDTHS.get(type_, 32) + 7) // 8


def encode(value: Value) -> bytes:
    return b"".join(map(encode, value)) if isinstance(value, list) else bytes(value.encoded())


def decode_whole(type_: Type, data: bytes | bytearray) -> Value:
    """A scalar or a vector."""
    if isinstance(type_, str):
        return decode(type_, data)
    size = size_of(type_[0])
    return [decode_whole(lane, data[size * i:][:size]) for i, lane in enumerate(type_)]


def type_of(value: Value) -> Type:
    return [type_of(lane) for lane in value] if isinstance(value, list) else str(value.type)


def lane_of(whole: Value, index: int) -> Value:
    """Of a vector or its type. Anything else serves every lane."""
    return whole[index] if isinstance(whole, list) else whole


def element_pointer(pointee: Type, base: Pointer, indices: list[Scalar]) -> Pointer:
    offset = base.offset + indices[0].signed * size_of(pointee)
    for index in indices[1:]:
        assert isinstance(pointee, list)
        if not 0 <= index.signed < len(pointee):
            return Pointer("an element that is out of range", 0)
        offset += size_of(pointee[:index.signed])
        pointee = pointee[index.signed]
    return Pointer(base.variable, offset)

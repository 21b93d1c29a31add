"""A test's resources, and the operations that make handles to them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from .threads import Call, operation
from .values import Scalar, Value, convert, decode, make, size_of
from case import Case, Failure, Slot

CLASS_LETTERS = "tubs"
# The type of each format's channels, and their number.
FORMATS = {"r32f": ("float", 1), "r32i": ("i32", 1), "r32u": ("i32", 1), "rg32f": ("float", 2),
           "rgba32f": ("float", 4), "rgba8": ("i8", 4), "d32f": ("float", 1)}
STRUCTURED_BUFFER, TEXTURE_BUFFER = 12, 15  # shapes
# Where a resource's metadata has each thing, and the tag of a stride among its extras.
SPACE, FIRST_REGISTER, SHAPE = 3, 4, 6
STRIDE_TAG = 1
NATIVE_16_BITS = 1 << 23  # among the shader's flags


@dataclass
class Memory:
    details: list[str]  # as in the directive
    data: bytearray
    slot: Slot = Slot("", 0, 0)
    counter: bytearray = field(default_factory=lambda: bytearray(4))

    def format(self) -> tuple[str, int]:
        return next(FORMATS[word] for word in self.details if word in FORMATS)

    def texel_size(self) -> int:
        type_, count = self.format()
        return size_of(type_) * count

    def read_texel(self, index: int, type_: str) -> list[Scalar]:
        """Outside the resource, a texel is zero."""
        stored, count = self.format()
        size = size_of(stored)
        data = self.data[index * size * count:][:size * count] if index >= 0 else b""
        channels = [decode(stored, data[at:at + size]) for at in range(0, len(data), size)]
        if stored == "i8":
            channels = [make("float", channel.bits / 255) for channel in channels]
        defaults = [make(type_, number) for number in (0, 0, 0, bool(data))]
        return [one if one.type == type_ else convert(one, type_)
                for one in channels] + defaults[len(channels):]

    def write_texel(self, index: int, values: list[Scalar]) -> None:
        stored, count = self.format()
        if stored == "i8":
            values = [make("i8", round(max(0, min(one.real, 1)) * 255)) for one in values[:count]]
        self.write(index * self.texel_size(), b"".join(
            (one if one.type == stored else convert(one, stored)).encoded()
            for one in values[:count]))

    def read(self, offset: int, type_: str) -> Scalar:
        return decode(type_, self.data[offset:offset + size_of(type_)] if offset >= 0 else b"")

    def write(self, offset: int, data: bytes) -> None:
        if 0 <= offset <= len(self.data) - len(data):
            self.data[offset:offset + len(data)] = data


class Handle(NamedTuple):
    memory: Memory
    shape: int = 0
    stride: int = 0  # a structured buffer's


def make_memories(case: Case) -> list[Memory]:
    memories = [Memory(details, bytearray(data), slot)
                for _, slot, details, data in case.resources]
    by_slot = {memory.slot: memory for memory in reversed(memories)}
    for slot, counter in case.counters.items():
        by_slot[slot].counter = by_slot[counter].data
    return memories


class Bindings:
    """The resources as one shader sees them."""

    def __init__(self, memories: list[Memory], records: Value, flags: int) -> None:
        self.memories = memories
        self.records = [one or [] for one in records or [None] * len(CLASS_LETTERS)]
        self.has_16_bits = bool(flags & NATIVE_16_BITS)

    def find(self, class_: int, space: int, first: int, register: int) -> Memory:
        """An array's elements are the resources that the test declares at its first register."""
        slot = Slot(CLASS_LETTERS[class_], first, space)
        elements = [memory for memory in self.memories if memory.slot == slot]
        if not 0 <= register - first < len(elements):
            raise Failure(f"DXIL uses {slot.letter}{first}:{space}[{register - first}], "
                          "which the test does not declare")
        return elements[register - first]

    def stored_type(self, type_: str) -> str:
        """A value of minimum precision takes 32 bits in a buffer."""
        return type_ if self.has_16_bits else {"half": "float", "i16": "i32"}.get(type_, type_)


@operation(57)
def create_handle(call: Call, class_: Scalar, range_id: Scalar, index: Scalar, _: Scalar) -> Handle:
    bindings = call.thread.bindings
    record = next(one for one in bindings.records[class_.bits] if one[0] == range_id.bits)
    memory = bindings.find(class_.bits, record[SPACE], record[FIRST_REGISTER], index.bits)
    if CLASS_LETTERS[class_.bits] in "bs":
        return Handle(memory)
    extras = record[-1] or []
    return Handle(memory, record[SHAPE], dict(zip(extras[::2], extras[1::2])).get(STRIDE_TAG, 0))


@operation(216)
def annotate_handle(_: Call, handle: Handle, properties: list[Scalar]) -> Handle:
    shape = properties[0].bits & 0xff
    return Handle(handle.memory, shape, properties[1].bits if shape == STRUCTURED_BUFFER else 0)


@operation(217)
def create_handle_from_binding(call: Call, binding: list[Scalar], index: Scalar,
                               _: Scalar) -> Handle:
    first, _last, space, class_ = (one.bits for one in binding)
    return Handle(call.thread.bindings.find(class_, space, first, index.bits))


@operation(218)
def create_handle_from_heap(call: Call, index: Scalar, is_sampler: Scalar, _: Scalar) -> Handle:
    """A heap holds the test's samplers, or its other resources, in the order of declaration."""
    return Handle([memory for memory in call.thread.bindings.memories
                   if (memory.slot.letter == "s") == is_sampler.bits][index.bits])

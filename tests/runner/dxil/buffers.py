"""The operations on buffers, and atomics."""

from __future__ import annotations

from dataclasses import replace

from .instructions import apply
from .resources import TEXTURE_BUFFER, Handle
from .textures import RESIDENT, is_texture, texel_index
from .threads import Call, operation
from .values import POISON, Scalar, Value, convert, decode, encode, filled, make, size_of

ATOMICS = ("add", "and", "or", "xor", "min", "max", "umin", "umax", "xchg")
ROW_BYTES = 16


def address(handle: Handle, index: Scalar, offset: Scalar) -> int:
    if handle.shape == TEXTURE_BUFFER:
        return index.bits * ROW_BYTES
    return index.bits * handle.stride + offset.bits if handle.stride else index.bits


def load(call: Call, handle: Handle, start: int, count: int) -> list[Scalar]:
    type_ = call.type[0]
    stored = call.thread.bindings.stored_type(type_)
    values = [handle.memory.read(start + lane * size_of(stored), stored) for lane in range(count)]
    return values if stored == type_ else [convert(one, type_) for one in values]


@operation(59)
def cbuffer_load_legacy(call: Call, handle: Handle, row: Scalar) -> list[Scalar]:
    return load(call, handle, row.bits * ROW_BYTES, len(call.type))


@operation(58)
def cbuffer_load(call: Call, handle: Handle, offset: Scalar, _alignment: Scalar) -> Scalar:
    return handle.memory.read(offset.bits, call.type)


@operation(68)
def buffer_load(call: Call, handle: Handle, index: Scalar, offset: Scalar) -> list[Scalar]:
    if handle.memory.details:
        return [*handle.memory.read_texel(index.bits, call.type[0]), RESIDENT]
    return [*load(call, handle, address(handle, index, offset), 4), RESIDENT]


@operation(139)
def raw_buffer_load(call: Call, handle: Handle, index: Scalar, offset: Scalar, mask: Scalar,
                    _alignment: Scalar) -> list[Scalar]:
    values = load(call, handle, address(handle, index, offset), 4)
    return [*(one if mask.bits >> lane & 1 else filled(one.type, POISON)
              for lane, one in enumerate(values)), RESIDENT]


def store(call: Call, handle: Handle, index: Scalar, offset: Scalar, *rest: Scalar) -> None:
    *values, mask = rest[:5]
    if call.thread.is_helper:
        return
    if handle.memory.details:
        handle.memory.write_texel(index.bits, values)
        return
    stored = call.thread.bindings.stored_type(values[0].type)
    for lane, value in enumerate(values):
        if mask.bits >> lane & 1:
            data = (value if value.type == stored else convert(value, stored)).encoded()
            handle.memory.write(address(handle, index, offset) + lane * len(data), data)


operation(69)(store)  # BufferStore
operation(140)(store)  # RawBufferStore


@operation(303)
def raw_buffer_vector_load(call: Call, handle: Handle, index: Scalar, offset: Scalar,
                           _alignment: Scalar) -> Value:
    lanes = call.type[0]
    start = address(handle, index, offset)
    return [load(replace(call, type=lanes), handle, start, len(lanes)), RESIDENT]


@operation(304)
def raw_buffer_vector_store(call: Call, handle: Handle, index: Scalar, offset: Scalar,
                            lanes: list[Scalar], _alignment: Scalar) -> None:
    if not call.thread.is_helper:
        handle.memory.write(address(handle, index, offset), encode(lanes))


@operation(70)
def buffer_update_counter(_: Call, handle: Handle, step: Scalar) -> int:
    """Gives the value before an increment, and after a decrement."""
    before = decode("i32", handle.memory.counter[:4]).bits
    handle.memory.counter[:4] = make("i32", before + step.signed).encoded()
    return before + min(step.signed, 0)


def atomic_address(handle: Handle, coordinates: tuple[Scalar, ...]) -> int:
    memory = handle.memory
    if is_texture(memory):
        return texel_index(memory, 0, [one.signed for one in coordinates]) * memory.texel_size()
    if memory.details:
        return coordinates[0].bits * memory.texel_size()
    return address(handle, *coordinates[:2])


@operation(78)
def atomic_bin_op(call: Call, handle: Handle, kind: Scalar, *rest: Scalar) -> Scalar:
    start = atomic_address(handle, rest[:3])
    before = handle.memory.read(start, call.type)
    if not call.thread.is_helper:
        handle.memory.write(start, apply(ATOMICS[kind.bits], before, rest[3]).encoded())
    return before


@operation(79)
def atomic_compare_exchange(call: Call, handle: Handle, *rest: Scalar) -> Scalar:
    start = atomic_address(handle, rest[:3])
    before = handle.memory.read(start, call.type)
    if before == rest[3] and not call.thread.is_helper:
        handle.memory.write(start, rest[4].encoded())
    return before

"""The operations on textures. A sample takes the nearest level, and one face of a cube."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from .resources import Handle, Memory
from .threads import Call, operation
from .values import Scalar, Value, make
from .waves import derivative

# How many coordinates of each shape are filtered. The next one, if there is one, is a layer.
AXES = {"1d": 1, "2d": 2, "2darray": 2, "3d": 3, "cube": 2}
RESIDENT = make("i32", 1)
# Where the sampling operations have their arguments.
COORDINATES, OFFSETS, EXTRAS = 2, 6, 9


def is_texture(memory: Memory) -> bool:
    return bool(memory.details) and memory.details[0] in AXES


def level_count(memory: Memory) -> int:
    return int(memory.details[3]) if memory.details[3:] else 1


def size_at(memory: Memory, level: int) -> list[int]:
    sides = [int(side) for side in [*memory.details[2].split("x"), "1", "1"][:3]]
    return [max(side >> level, 1) if axis < AXES[memory.details[0]] else side
            for axis, side in enumerate(sides)]


def texel_index(memory: Memory, level: int, position: list[int]) -> int:
    """-1 for a texel that is outside."""
    used = {"1d": 1, "2d": 2}.get(memory.details[0], 3)
    x, y, z = position = [*position[:used], 0, 0][:3]
    width, height, _ = size = size_at(memory, level)
    if level >= level_count(memory) or not all(0 <= at < side for at, side in zip(position, size)):
        return -1
    start = sum(math.prod(size_at(memory, before)) for before in range(level))
    return start + (z * height + y) * width + x


def on_cube(x: float, y: float, z: float) -> list[float]:
    """A direction's coordinates on its face, and that face."""
    faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)]
    major, u, v = chosen = max(reversed(faces), key=lambda face: face[0])
    return [(u / major + 1) / 2, (v / major + 1) / 2, faces.index(chosen)]


def footprint(call: Call, level: int, is_linear: bool) -> list[tuple[float, list[Scalar]]]:
    """The weight and the value of each texel that a filter takes, with x changing slowest."""
    memory, sampler = call.arguments[0].memory, call.arguments[1].memory
    place = [one.real for one in call.arguments[COORDINATES:][:3]]
    offsets = [one.signed for one in call.arguments[OFFSETS:EXTRAS]]
    if memory.details[0] == "cube":
        place, offsets = on_cube(*place), [0, 0]
    choices: list[list[tuple[float, int]]] = []
    for axis, side in enumerate(size_at(memory, level)):
        if axis >= AXES[memory.details[0]]:
            choices.append([(1, max(0, min(round(place[axis]), side - 1)))])
            continue
        whole, part = divmod(place[axis] * side + offsets[axis] - is_linear / 2, 1)
        taps = [(1 - part, int(whole)), (part, int(whole) + 1)] if is_linear else [(1, int(whole))]
        repeats = sampler.details[1] == "repeat"
        choices.append([(weight, at % side if repeats else max(0, min(at, side - 1)))
                        for weight, at in taps])
    return [(math.prod(weight for weight, _ in taps),
             memory.read_texel(texel_index(memory, level, [at for _, at in taps]), call.type[0]))
            for taps in itertools.product(*choices)]


def sample(call: Call, detail: float, least: Scalar | None = None,
           reference: Scalar | None = None) -> list[Scalar]:
    """An unused clamp is undefined, which makes it negative."""
    last_level = level_count(call.arguments[0].memory) - 1
    detail = min(max(detail, least.real if least else 0, 0), last_level)
    taps = footprint(call, math.ceil(detail - 0.5), call.arguments[1].memory.details[0] == "linear")
    return [*(make(call.type[0], sum(weight * (reference.real < texel[0].real if reference
                                               else texel[channel].number(True))
                                     for weight, texel in taps)) for channel in range(4)), RESIDENT]


def detail_of(call: Call, gradients: Sequence[float]) -> float:
    """The level of detail for three derivatives along x, and three along y."""
    memory = call.arguments[0].memory
    size = size_at(memory, 0)[:AXES[memory.details[0]]]
    step = max(math.hypot(*(side * slope for side, slope in zip(size, gradients[start:])))
               for start in (0, 3))
    return math.log2(step) if step else -math.inf


def implicit(call: Call) -> float:
    return detail_of(call, [derivative(call, COORDINATES + index, axis)
                            for axis in (1, 2) for index in range(3)])


def explicit(call: Call, gradients: Sequence[Scalar]) -> float:
    return detail_of(call, [one.real for one in gradients])


def sampling(opcode: int, _name: str, run: Value, is_collective: bool = False) -> None:
    operation(opcode, is_collective)(lambda call, *arguments: run(call, *arguments[EXTRAS:]))


sampling(60, "Sample", lambda call, least: sample(call, implicit(call), least), True)
sampling(61, "SampleBias",
         lambda call, bias, least: sample(call, implicit(call) + bias.real, least), True)
sampling(62, "SampleLevel", lambda call, level: sample(call, level.real))
sampling(63, "SampleGrad", lambda call, *rest: sample(call, explicit(call, rest[:6]), rest[6]))
sampling(64, "SampleCmp",
         lambda call, reference, least: sample(call, implicit(call), least, reference), True)
sampling(65, "SampleCmpLevelZero", lambda call, reference: sample(call, 0, None, reference))
sampling(224, "SampleCmpLevel",
         lambda call, reference, level: sample(call, level.real, None, reference))
sampling(254, "SampleCmpGrad",
         lambda call, reference, *rest: sample(call, explicit(call, rest[:6]), rest[6], reference))
sampling(255, "SampleCmpBias", lambda call, reference, bias, least:
         sample(call, implicit(call) + bias.real, least, reference), True)


def gather(call: Call, channel: int) -> list[Scalar]:
    top_left, bottom_left, top_right, bottom_right = (
        texel[channel] for _, texel in footprint(call, 0, True))
    return [bottom_left, bottom_right, top_right, top_left]


@operation(73)
def texture_gather(call: Call, *arguments: Value) -> list[Scalar]:
    return [*gather(call, arguments[-1].bits), RESIDENT]


@operation(74)
def texture_gather_cmp(call: Call, *arguments: Value) -> list[Scalar]:
    channel, reference = arguments[-2:]
    return [*(make(one.type, reference.real < one.real) for one in gather(call, channel.bits)),
            RESIDENT]


@operation(81, is_collective=True)
def calculate_lod(call: Call, handle: Handle, *rest: Value) -> float:
    detail = implicit(call)
    return max(0, min(detail, level_count(handle.memory) - 1)) if rest[-1].bits else detail


@operation(66)
def texture_load(call: Call, handle: Handle, level: Scalar, *rest: Scalar) -> list[Scalar]:
    memory = handle.memory
    has_levels = memory.slot.letter == "t"
    moved = AXES[memory.details[0]] if has_levels else 0
    undefined = make("i32", 0xcdcdcdcd)
    position = [at.signed + (offset.signed if axis < moved and offset != undefined else 0)
                for axis, (at, offset) in enumerate(zip(rest, rest[3:]))]
    index = texel_index(memory, level.bits if has_levels else 0, position)
    return [*memory.read_texel(index, call.type[0]), RESIDENT]


@operation(67)
def texture_store(call: Call, handle: Handle, *rest: Scalar) -> None:
    if not call.thread.is_helper:
        index = texel_index(handle.memory, 0, [one.signed for one in rest[:3]])
        handle.memory.write_texel(index, list(rest[3:7]))


@operation(71)
def check_access_fully_mapped(_: Call, status: Scalar) -> bool:
    return status == RESIDENT


@operation(72)
def get_dimensions(_: Call, handle: Handle, level: Scalar) -> list[Scalar]:
    memory = handle.memory
    if is_texture(memory):
        sides = [*size_at(memory, level.bits if memory.slot.letter == "t" else 0),
                 level_count(memory)]
    else:
        unit = memory.texel_size() if memory.details else handle.stride or 1
        sides = [len(memory.data) // unit, 0, 0, 0]
    return [make("i32", side) for side in sides]

"""Dispatches compute shaders, and draws triangles with a vertex and a pixel shader.

The viewport and the winding are those of the Vulkan executor, so both expect the same pixels.
"""

from __future__ import annotations

import itertools
import re
from typing import Any, NamedTuple

from . import arithmetic, buffers, queries  # noqa: F401 (each registers its operations)
from .llvm import Module, parse_module
from .resources import Bindings, Memory, make_memories
from .threads import Call, Thread, operation, run_group
from .values import POISON, Scalar, Value, convert, filled, make
from case import TARGET_SIZE, Case, Results

FLAGS_TAG, THREADS_TAG = 0, 4  # among an entry point's properties
# A call that works on quads: the numbers are the opcodes of derivatives.
USES_QUADS = re.compile(r"@dx\.op\.(quad|calculateLOD|sample(Cmp)?(Bias)?\.|unary.*\(i32 8[3-6],)")
CONSTANT, NO_PERSPECTIVE = (1,), (4, 5, 7)  # modes of interpolation


class Element(NamedTuple):
    """Of a signature."""

    name: str
    indices: list[int]
    interpolation: int
    columns: int
    row: int
    column: int


class Shader:
    def __init__(self, text: str, memories: list[Memory]) -> None:
        self.module: Module = parse_module(text)
        self.entry, _, signatures, records, properties = self.module.metadata("!dx.entryPoints")[0]
        properties = properties or []
        self.properties = dict(zip(properties[::2], properties[1::2]))
        self.bindings = Bindings(memories, records, self.properties.get(FLAGS_TAG, 0))
        self.inputs, self.outputs = (
            [Element(one[1].upper(), one[4], one[5], *one[7:10]) for one in elements or []]
            for elements in (signatures or [None, None])[:2])

    def thread(self, inputs: dict[Any, Any]) -> Thread:
        return Thread(self.module, self.bindings, {}, inputs)


# A vertex's outputs, by the row and column that they are packed into.
Vertex = dict[tuple[int, int], Scalar]


def given(opcode: int, name: str) -> None:
    """The operation reads what the stage has put under its name and its arguments."""
    def read(call: Call, *indices: Scalar) -> Value:
        value = call.thread.inputs[name]
        return value[indices[0].bits] if indices else value
    operation(opcode)(read)


given(90, "SampleIndex")
given(91, "Coverage")
given(93, "ThreadId")
given(94, "GroupId")
given(95, "ThreadIdInGroup")
given(96, "FlattenedThreadIdInGroup")
given(138, "ViewID")
given(256, "StartVertexLocation")
given(257, "StartInstanceLocation")


def load_input(call: Call, element: Scalar, row: Scalar, column: Scalar, *_: Scalar) -> Value:
    value = call.thread.inputs[element.bits, row.bits, column.bits]
    is_other_type = isinstance(value, Scalar) and value.type != call.type
    return convert(value, call.type) if is_other_type else value


operation(4)(load_input)
# With one sample to a pixel, EvalSampleIndex and EvalCentroid are at its centre too.
operation(88)(load_input)
operation(89)(load_input)


@operation(87)
def eval_snapped(call: Call, element: Scalar, row: Scalar, column: Scalar,
                 *offset: Scalar) -> Value:
    return call.thread.inputs["EvalSnapped"]((element.bits, row.bits, column.bits),
                                             *(one.signed / 16 for one in offset))


@operation(5)
def store_output(call: Call, element: Scalar, row: Scalar, column: Scalar, value: Scalar) -> None:
    call.thread.outputs[element.bits, row.bits, column.bits] = value


@operation(82)
def discard(call: Call, condition: Scalar) -> None:
    call.thread.is_helper |= bool(condition.bits)


@operation(221)
def is_helper_lane(call: Call) -> bool:
    return call.thread.is_helper


def grid(size: list[int]) -> list[tuple[int, ...]]:
    """Every position, with x changing fastest."""
    return [position[::-1] for position in itertools.product(*map(range, reversed(size)))]


def components(elements: list[Element]) -> list[tuple[Element, tuple[int, int, int]]]:
    """Each, with the numbers of its element, its row and its column."""
    return [(element, (number, row, column)) for number, element in enumerate(elements)
            for column, row in grid([element.columns, len(element.indices)])]


def dispatch(shader: Shader, groups: list[int], has_quads: bool) -> None:
    size = shader.properties[THREADS_TAG]
    places = list(enumerate(grid(size)))
    if has_quads and size[1] > 1:
        places.sort(key=lambda one: (one[1][2], one[1][1] // 2, one[1][0] // 2))
    for group in grid(groups):
        run_group([shader.thread({
            "GroupId": group, "ThreadIdInGroup": place, "FlattenedThreadIdInGroup": index,
            "ThreadId": [start * side + at for start, side, at in zip(group, size, place)]})
            for index, place in places], shader.entry)


def shade_vertex(shader: Shader, case: Case, vertex: int, instance: int) -> Vertex:
    inputs: dict[Any, Any] = {"ViewID": 0, "StartVertexLocation": 0, "StartInstanceLocation": 0}
    generated = {"SV_VERTEXID": vertex, "SV_INSTANCEID": instance}
    streams = iter(case.attributes)
    for number, element in enumerate(shader.inputs):
        if element.name in generated:
            inputs[number, 0, 0] = generated[element.name]
            continue
        for row in range(len(element.indices)):
            texel_format, data = next(streams)
            stream = Memory([texel_format], bytearray(data))
            type_ = "i32" if stream.format()[0] == "i32" else "float"
            inputs |= {(number, row, column): value
                       for column, value in enumerate(stream.read_texel(vertex, type_))}
    thread = shader.thread(inputs)
    run_group([thread], shader.entry)
    return {(element.row + key[1], element.column + key[2]):
            thread.outputs.get(key) or filled("float", POISON)
            for element, key in components(shader.outputs)}


class Triangle:
    def __init__(self, shader: Shader, vertices: list[Vertex]) -> None:
        self.vertices = vertices
        self.outputs = shader.outputs
        row = next(one.row for one in shader.outputs if one.name == "SV_POSITION")
        self.clip = [[vertex[row, column].real for column in range(4)] for vertex in vertices]
        self.corners = [((x / w + 1) * TARGET_SIZE / 2, (y / w + 1) * TARGET_SIZE / 2)
                        for x, y, _, w in self.clip]
        self.area = self.edges(*self.corners[0])[0]

    def edges(self, x: float, y: float) -> list[float]:
        """Twice the area that the point makes with the edge opposite each corner."""
        ends = zip(self.corners[1:] + self.corners[:1], self.corners[2:] + self.corners[:2])
        return [(ax - x) * (by - y) - (ay - y) * (bx - x) for (ax, ay), (bx, by) in ends]

    def weights(self, x: float, y: float, in_perspective: bool) -> list[float]:
        weights = [edge / (clip[3] if in_perspective else 1)
                   for edge, clip in zip(self.edges(x, y), self.clip)]
        return [weight / sum(weights) for weight in weights]

    def interpolate(self, place: tuple[int, int], mode: int, x: float, y: float) -> Scalar:
        values = [vertex[place] for vertex in self.vertices]
        if mode in CONSTANT:
            return values[0]
        weights = self.weights(x, y, mode not in NO_PERSPECTIVE)
        return make("float", sum(weight * one.real for weight, one in zip(weights, values)))

    def covers(self, x: float, y: float) -> bool:
        """The nudge gives a point on an edge to the triangle whose top or left edge that is."""
        distances = [self.interpolate((one.row + key[1], one.column + key[2]), 0, x, y).real
                     for one, key in components(self.outputs) if one.name == "SV_CLIPDISTANCE"]
        return min(self.weights(x + 1e-6, y + 1e-9, False) + distances) >= 0

    def position(self, x: float, y: float) -> list[float]:
        weights = list(zip(self.weights(x, y, False), self.clip))
        return [x, y, sum(weight * z / w for weight, (_, _, z, w) in weights),
                1 / sum(weight / clip[3] for weight, clip in weights)]


def pixel_thread(shader: Shader, triangle: Triangle, number: int, x: float, y: float) -> Thread:
    inputs: dict[Any, Any] = {"ViewID": 0, "SampleIndex": 0, "Coverage": triangle.covers(x, y)}
    generated: dict[str, list[Any]] = {
        "SV_POSITION": triangle.position(x, y), "SV_PRIMITIVEID": [number],
        "SV_ISFRONTFACE": [triangle.area < 0], "SV_SAMPLEINDEX": [0]}

    def evaluate(key: tuple[int, int, int], right: float = 0, down: float = 0) -> Value:
        element = shader.inputs[key[0]]
        if element.name in generated:
            return generated[element.name][key[2]]
        place = (element.row + key[1], element.column + key[2])
        return triangle.interpolate(place, element.interpolation, x + right, y + down)

    inputs |= {key: evaluate(key) for _, key in components(shader.inputs)}
    inputs["EvalSnapped"] = evaluate
    thread = shader.thread(inputs)
    thread.is_helper = not triangle.covers(x, y)
    return thread


def rasterise(shader: Shader, triangle: Triangle, number: int, target: Memory) -> None:
    for left, top in grid([TARGET_SIZE // 2] * 2):
        pixels = [(2 * left + x, 2 * top + y) for x, y in grid([2, 2])]
        quad = [pixel_thread(shader, triangle, number, x + 0.5, y + 0.5) for x, y in pixels]
        if all(thread.is_helper for thread in quad):
            continue
        run_group(quad, shader.entry)
        for thread, (x, y) in zip(quad, pixels):
            written = {(element.name, element.indices[key[1]], key[2]): thread.outputs[key]
                       for element, key in components(shader.outputs) if key in thread.outputs}
            if thread.is_helper or not written.get(("SV_COVERAGE", 0, 0), make("i1", 1)).bits & 1:
                continue
            target.write_texel(y * TARGET_SIZE + x, [
                written.get(("SV_TARGET", 0, column), make("float", 0)) for column in range(4)])


def draw(case: Case, vertex_shader: Shader, pixel_shader: Shader, target: Memory) -> None:
    vertex_count, instance_count = map(int, case.action[2:])
    for number, instance in grid([vertex_count // 3, instance_count]):
        triangle = Triangle(vertex_shader, [shade_vertex(vertex_shader, case, vertex, instance)
                                            for vertex in range(3 * number, 3 * number + 3)])
        if triangle.area:
            rasterise(pixel_shader, triangle, number, target)


def execute(case: Case, texts: list[str]) -> Results:
    """Takes the text of a compute shader, or of a vertex and a pixel shader."""
    memories = make_memories(case)
    shaders = [Shader(text, memories) for text in texts]
    target = Memory(["rgba32f"], bytearray(TARGET_SIZE * TARGET_SIZE * 16))
    if case.action[0] == "dispatch":
        dispatch(shaders[0], [int(count) for count in case.action[1:]],
                 bool(USES_QUADS.search(texts[0])))
    else:
        draw(case, shaders[0], shaders[1], target)
    return Results({memory.slot: bytes(memory.data) for memory in reversed(memories)},
                   bytes(target.data))

"""Ray queries, on the fixed scene that docs/testing.md describes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .instructions import divide
from .threads import Call, operation
from .values import Scalar, Value

TRIANGLE, BOX = 0, 1  # the instances' indices, and the types of their candidates
FIRST_ID, SPACING = 70, 10
FORCE_OPAQUE, END_AT_FIRST_HIT, CULL_BACK, CULL_FRONT = 0x1, 0x4, 0x10, 0x20
CULL_OPAQUE, CULL_NON_OPAQUE, SKIP_TRIANGLES, SKIP_BOXES = 0x40, 0x80, 0x100, 0x200


class Hit(NamedTuple):
    instance: int
    t: float
    barycentrics: tuple[float, float] = (0, 0)


@dataclass
class Query:
    fixed_flags: int
    flags: int = 0
    origin: list[float] = field(default_factory=list)
    direction: list[float] = field(default_factory=list)
    t_min: float = 0
    waiting: list[Hit] = field(default_factory=list)
    candidate: Hit = Hit(-1, 0)
    committed: Hit = Hit(-1, 0)

    def origin_in(self, instance: int) -> list[float]:
        return [self.origin[0] - SPACING * instance, *self.origin[1:]]

    def is_front(self) -> bool:
        return self.direction[2] < 0

    def triangle_hits(self) -> list[Hit]:
        t = divide(2 - self.origin[2], self.direction[2])
        u, v = ((self.origin[axis] + t * self.direction[axis]) / 4 for axis in (0, 1))
        is_culled = self.flags & (SKIP_TRIANGLES | (CULL_FRONT if self.is_front() else CULL_BACK))
        is_hit = t > self.t_min and u >= 0 and v >= 0 and u + v <= 1
        return [Hit(TRIANGLE, t, (u, v))] if is_hit and not is_culled else []

    def box_hits(self) -> list[Hit]:
        spans = [sorted(divide(bound - start, step) for bound in bounds) for bounds, start, step
                 in zip([(0, 2), (0, 2), (3, 5)], self.origin_in(BOX), self.direction)]
        t = max(self.t_min, *(span[0] for span in spans))
        is_hit = t <= min(span[1] for span in spans)
        return [Hit(BOX, t)] if is_hit and not self.flags & SKIP_BOXES else []

    def commit(self, hit: Hit) -> None:
        self.committed = hit
        if self.flags & END_AT_FIRST_HIT:
            self.waiting = []


def query_of(call: Call) -> Query:
    query: Query = call.thread.inputs["queries"][call.arguments[0].bits]
    return query


@operation(178)
def allocate_ray_query(call: Call, flags: Scalar) -> int:
    queries = call.thread.inputs.setdefault("queries", [])
    queries.append(Query(flags.bits))
    return len(queries) - 1


@operation(179)
def trace_ray_inline(call: Call, _: Scalar, _scene: Value, flags: Scalar, mask: Scalar,
                     *ray: Scalar) -> None:
    query, numbers = query_of(call), [one.real for one in ray]
    query.flags = query.fixed_flags | flags.bits
    query.origin, query.t_min, query.direction = numbers[:3], numbers[3], numbers[4:7]
    query.committed = Hit(-1, numbers[7])
    is_culled = query.flags & (CULL_OPAQUE if query.flags & FORCE_OPAQUE else CULL_NON_OPAQUE)
    query.waiting = [hit for hit in query.triangle_hits() + query.box_hits()
                     if mask.bits >> hit.instance & 1 and not is_culled]


@operation(180)
def proceed(call: Call, _: Scalar) -> bool:
    query = query_of(call)
    while query.waiting:
        query.candidate = query.waiting.pop(0)
        if query.candidate.t > query.committed.t:
            continue
        if query.candidate.instance == BOX or not query.flags & FORCE_OPAQUE:
            return True
        query.commit(query.candidate)
    return False


def transform(hit: Hit, sign: int, row: int, column: int) -> float:
    return sign * SPACING * hit.instance if (row, column) == (0, 3) else row == column


# {opcode: (name, a function of the query and the other arguments)}
METHODS: dict[int, tuple[str, Callable[..., Any]]] = {
    181: ("Abort", lambda query: query.waiting.clear()),
    182: ("CommitNonOpaqueTriangleHit", lambda query: query.commit(query.candidate)),
    183: ("CommitProceduralPrimitiveHit", lambda query, t: query.commit(Hit(BOX, t))),
    184: ("CommittedStatus", lambda query: query.committed.instance + 1),
    185: ("CandidateType", lambda query: query.candidate.instance),
    190: ("CandidateProceduralPrimitiveNonOpaque", lambda query: not query.flags & FORCE_OPAQUE),
    195: ("RayFlags", lambda query: query.flags),
    196: ("WorldRayOrigin", lambda query, axis: query.origin[axis]),
    197: ("WorldRayDirection", lambda query, axis: query.direction[axis]),
    198: ("RayTMin", lambda query: query.t_min),
}
# {(opcode for the candidate, for the committed hit): (name, a function of the hit too)}
PROPERTIES: dict[tuple[int, int], tuple[str, Callable[..., Any]]] = {
    (186, 188): ("ObjectToWorld3x4", lambda hit, _, *place: transform(hit, 1, *place)),
    (187, 189): ("WorldToObject3x4", lambda hit, _, *place: transform(hit, -1, *place)),
    (191, 192): ("TriangleFrontFace", lambda _, query: query.is_front()),
    (193, 194): ("TriangleBarycentrics", lambda hit, _, axis: hit.barycentrics[axis]),
    (199, 200): ("RayT", lambda hit, _: hit.t),
    (201, 207): ("InstanceIndex", lambda hit, _: hit.instance),
    (202, 208): ("InstanceID", lambda hit, _: FIRST_ID + hit.instance),
    (203, 209): ("GeometryIndex", lambda hit, _: 0),
    (204, 210): ("PrimitiveIndex", lambda hit, _: 0),
    (205, 211): ("ObjectRayOrigin", lambda hit, query, axis: query.origin_in(hit.instance)[axis]),
    (206, 212): ("ObjectRayDirection", lambda _, query, axis: query.direction[axis]),
    (214, 215): ("InstanceContributionToHitGroupIndex", lambda hit, _: hit.instance),
}


def method(function: Callable[..., Any], hit: str = "") -> Callable[..., Any]:
    def run(call: Call, _: Scalar, *arguments: Scalar) -> Value:
        query = query_of(call)
        subjects = [getattr(query, hit), query] if hit else [query]
        return function(*subjects, *(one.number(False) for one in arguments))
    return run


for opcode, (_, function) in METHODS.items():
    operation(opcode)(method(function))
for (of_candidate, of_committed), (_, function) in PROPERTIES.items():
    operation(of_candidate)(method(function, "candidate"))
    operation(of_committed)(method(function, "committed"))

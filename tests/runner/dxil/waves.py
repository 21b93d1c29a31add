"""The operations that involve other threads: waves, quads, derivatives and barriers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from .instructions import apply
from .threads import GROUP_BARRIER, WAVE_SIZE, Call, Lanes, operation
from .values import FLOAT_CODES, POISON, Scalar, Value, filled, make

# The number that each family of operations has for each way of combining.
ARITHMETIC = ("add", "mul", "min", "max")
BITWISE = ("and", "or", "xor")
MULTI_PREFIX = ("add", "and", "or", "xor", "mul")
IDENTITIES = {"add": 0, "mul": 1, "and": -1, "or": 0, "xor": 0}
SYNCHRONISES_GROUP = 1


def active(call: Call) -> Lanes:
    return {lane: one for lane, one in call.lanes.items() if not one.thread.is_helper}


def firsts(call: Call, mask: int = -1) -> list[Scalar]:
    """The first argument of each active lane in the mask."""
    return [one.arguments[0] for lane, one in active(call).items() if mask >> lane & 1]


def earlier(call: Call) -> int:
    return (1 << call.thread.lane) - 1


def combine(name: str, type_: str, values: list[Scalar], is_unsigned: bool = False) -> Value:
    if name in ("min", "max"):
        choose = min if name == "min" else max
        return choose(values, key=lambda one: one.number(not is_unsigned), default=0)
    opcode = "f" + name if type_ in FLOAT_CODES else name
    return reduce(lambda a, b: apply(opcode, a, b), values, make(type_, IDENTITIES[name]))


def mask_of(lanes: Iterable[int]) -> list[Scalar]:
    return [make("i32", word) for word in (sum(1 << lane for lane in lanes), 0, 0, 0)]


def from_lane(call: Call, lane: int, argument: int = 0) -> Value:
    if lane not in call.lanes:
        return filled(call.arguments[argument].type, POISON)
    return call.lanes[lane].arguments[argument]


def derivative(call: Call, argument: int, axis: int, is_fine: bool = False) -> float:
    """Along x for axis 1, and y for axis 2, which is that axis's bit in a lane's number."""
    start = call.thread.lane & ~(axis if is_fine else 3)
    return float(from_lane(call, start | axis, argument).real
                 - from_lane(call, start, argument).real)


def quad(call: Call) -> list[int]:
    return [from_lane(call, call.thread.lane ^ other).bits for other in range(4)]


def synchronise(flags: Scalar) -> Value:
    return GROUP_BARRIER if flags.bits & SYNCHRONISES_GROUP else None


def collective(opcode: int, _name: str, run: Value) -> None:
    operation(opcode, is_collective=True)(run)


collective(83, "DerivCoarseX", lambda call, _: derivative(call, 0, 1))
collective(84, "DerivCoarseY", lambda call, _: derivative(call, 0, 2))
collective(85, "DerivFineX", lambda call, _: derivative(call, 0, 1, True))
collective(86, "DerivFineY", lambda call, _: derivative(call, 0, 2, True))
collective(110, "WaveIsFirstLane", lambda call: call.thread.lane == min(active(call), default=-1))
collective(111, "WaveGetLaneIndex", lambda call: call.thread.lane)
collective(112, "WaveGetLaneCount", lambda _: WAVE_SIZE)
collective(113, "WaveAnyTrue", lambda call, _: any(one.bits for one in firsts(call)))
collective(114, "WaveAllTrue", lambda call, _: all(one.bits for one in firsts(call)))
collective(115, "WaveActiveAllEqual",
           lambda call, x: all(one.number(False) == x.number(False) for one in firsts(call)))
collective(116, "WaveActiveBallot",
           lambda call, _: mask_of(lane for lane in active(call) if from_lane(call, lane).bits))
collective(117, "WaveReadLaneAt", lambda call, _, lane: from_lane(call, lane.bits))
collective(118, "WaveReadLaneFirst", lambda call, _: from_lane(call, min(active(call), default=0)))
collective(119, "WaveActiveOp", lambda call, x, kind, is_unsigned:
           combine(ARITHMETIC[kind.bits], x.type, firsts(call), is_unsigned.bits))
collective(120, "WaveActiveBit",
           lambda call, x, kind: combine(BITWISE[kind.bits], x.type, firsts(call)))
collective(121, "WavePrefixOp", lambda call, x, kind, _:
           combine(ARITHMETIC[kind.bits], x.type, firsts(call, earlier(call))))
collective(122, "QuadReadLaneAt",
           lambda call, _, lane: from_lane(call, call.thread.lane & ~3 | lane.bits))
collective(123, "QuadOp", lambda call, _, kind: from_lane(call, call.thread.lane ^ (kind.bits + 1)))
collective(135, "WaveAllBitCount", lambda call, _: sum(one.bits for one in firsts(call)))
collective(136, "WavePrefixBitCount",
           lambda call, _: sum(one.bits for one in firsts(call, earlier(call))))
collective(165, "WaveMatch",
           lambda call, x: mask_of(lane for lane in active(call) if from_lane(call, lane) == x))
collective(166, "WaveMultiPrefixOp", lambda call, x, mask, *rest:
           combine(MULTI_PREFIX[rest[3].bits], x.type, firsts(call, mask.bits & earlier(call))))
collective(167, "WaveMultiPrefixBitCount", lambda call, _, mask, *rest:
           sum(one.bits for one in firsts(call, mask.bits & earlier(call))))
collective(222, "QuadVote", lambda call, _, is_all: (all if is_all.bits else any)(quad(call)))
collective(80, "Barrier", lambda _, flags: synchronise(flags))
collective(244, "BarrierByMemoryType", lambda _, memory, flags: synchronise(flags))
collective(245, "BarrierByMemoryHandle", lambda _, handle, flags: synchronise(flags))

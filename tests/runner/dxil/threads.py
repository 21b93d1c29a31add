"""Runs threads: each is a generator, which stops wherever it must wait for others.

The lanes of a wave reconverge by their place in the code: those that wait at the earliest place go
on together. A lane also waits at the end of each round of a loop, so that none gets a round ahead.
This relies on blocks being in the order of the source's structure.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from .instructions import apply, compute
from .llvm import Function, Instruction, Module
from .values import (
    POISON,
    Pointer,
    Scalar,
    Value,
    decode_whole,
    encode,
    filled,
    lane_of,
    make,
    size_of,
    type_of,
)
from case import Failure

WAVE_SIZE = 8
MAX_ROUNDS = 1_000_000
GROUP_BARRIER = (float("inf"),)  # a place after all others
VECTOR_OVERLOAD = re.compile(r"\.v\d+[if]\d+$")
# Any other operation takes a vector lane by lane.
TAKE_WHOLE_VECTORS = (165, 303, 304, 309, 310, 311)

Lanes = dict[int, "Call"]


class Wait(NamedTuple):
    place: tuple[float, ...]  # an index into the code, after those of the callers
    call: Call | None = None


@dataclass
class Thread:
    module: Module
    bindings: Any
    memory: dict[str, bytearray]
    # What the stage gives: by the name of the operation that reads it, or by row and column.
    inputs: dict[Any, Any]
    outputs: dict[Any, Any] = field(default_factory=dict)
    lane: int = 0
    is_helper: bool = False
    rounds: int = 0


@dataclass
class Call:
    """A call of a `dx.op` function."""

    thread: Thread
    type: Any
    arguments: list[Value]  # after the opcode
    lanes: Lanes = field(default_factory=dict)  # those that make it together, if it is collective


class Operation(NamedTuple):
    run: Callable[..., Value]  # takes the Call, then its arguments
    is_collective: bool


OPERATIONS: dict[int, Operation] = {}


def operation(opcode: int, is_collective: bool = False) -> Callable[[Callable[..., Value]], None]:
    """Makes a function the meaning of one of DXIL's opcodes."""
    def register(run: Callable[..., Value]) -> None:
        OPERATIONS[opcode] = Operation(run, is_collective)
    return register


def access(thread: Thread, instruction: Instruction, operands: list[Value]) -> Value:
    if instruction.opcode == "store":
        operands = operands[::-1]
    (variable, offset), *values = operands
    type_ = type_of(values[0]) if values else instruction.type
    place = slice(offset, offset + size_of(type_))
    data = thread.memory.get(variable, bytearray())
    if offset < 0 or place.stop > len(data):
        if values:
            raise Failure(f"a store is out of range: {instruction.text}")
        return filled(type_, POISON)
    before = decode_whole(type_, data[place])
    if instruction.opcode == "cmpxchg":
        data[place] = (values[1] if before == values[0] else before).encoded()
        return [before, make("i1", before == values[0])]
    if values:
        name = instruction.words[-1] if instruction.opcode == "atomicrmw" else ""
        data[place] = encode(apply(name, before, values[0]) if name else values[0])
    return before


def successor(instruction: Instruction, operands: list[Scalar]) -> str:
    if instruction.opcode == "switch":
        cases = dict(zip(operands[1:], instruction.labels[1:]))
        return cases.get(operands[0], instruction.labels[0])
    return instruction.labels[1 if operands and not operands[0].bits else 0]


def end_of_loop(function: Function, header: str) -> int:
    return max(index for index, instruction in enumerate(function.code)
               if instruction.opcode != "phi" and header in instruction.labels)


def call_operation(thread: Thread, instruction: Instruction, operands: list[Value],
                   place: tuple[float, ...]) -> Generator[Wait, None, Value]:
    if operands[0].bits not in OPERATIONS:
        raise Failure(f"the interpreter lacks an operation: {instruction.text}")
    if VECTOR_OVERLOAD.search(instruction.words[0]) and operands[0].bits not in TAKE_WHOLE_VECTORS:
        lanes = []
        for i, type_ in enumerate(instruction.type):
            scalar = replace(instruction, type=type_, words=[""])
            lanes.append((yield from call_operation(
                thread, scalar, [lane_of(one, i) for one in operands], place)))
        return lanes
    run, is_collective = OPERATIONS[operands[0].bits]
    call = Call(thread, instruction.type, operands[1:])
    if is_collective:
        yield Wait(place, call)
    result = run(call, *call.arguments)
    if result is GROUP_BARRIER:
        yield Wait(GROUP_BARRIER)
    # An operation may leave it to its overload what type a number has.
    return make(instruction.type, result) if isinstance(result, (int, float)) else result


def run_function(thread: Thread, function: Function, arguments: list[Value],
                 callers: tuple[float, ...] = ()) -> Generator[Wait, None, Value]:
    registers = dict(zip(function.parameters, arguments))
    label, index = next(iter(function.blocks)), 0

    def read(operand: Value) -> Value:
        return registers[operand] if isinstance(operand, str) else operand

    while True:
        instruction = function.code[index]
        opcode, operands = instruction.opcode, list(map(read, instruction.operands))
        result = None
        if opcode == "ret":
            return operands[0] if operands else None
        if opcode == "unreachable":
            raise Failure("'unreachable' is reached")
        if opcode in ("br", "switch"):
            source, label = label, successor(instruction, operands)
            if function.blocks[label] <= index:
                thread.rounds += 1
                if thread.rounds > MAX_ROUNDS:
                    raise Failure("a loop does not end")
                yield Wait((*callers, end_of_loop(function, label)))
            index = function.blocks[label]
            arrivals = {}
            while (phi := function.code[index]).opcode == "phi":
                arrivals[phi.result] = read(phi.operands[phi.labels.index(source)])
                index += 1
            registers.update(arrivals)
            continue
        if opcode == "alloca":
            result = Pointer(f"{callers} {instruction.result}", 0)
            thread.memory[result.variable] = bytearray(POISON * size_of(instruction.type))
        elif opcode in ("load", "store", "atomicrmw", "cmpxchg"):
            result = access(thread, instruction, operands)
        elif opcode != "call":
            result = compute(instruction, operands)
        elif instruction.words[0].startswith("@dx.op."):
            result = yield from call_operation(thread, instruction, operands, (*callers, index))
        elif not instruction.words[0].startswith("@llvm."):
            callee = thread.module.functions[instruction.words[0]]
            result = yield from run_function(thread, callee, operands, (*callers, index))
        registers[instruction.result] = result
        index += 1


def run_wave(running: dict[int, Generator[Wait, None, Value]]) -> None:
    """Runs lanes until each is at a barrier, or has ended and is removed."""
    waits: dict[int, Wait] = {}
    ready = list(running)
    while ready:
        for lane in ready:
            if wait := next(running[lane], None):
                waits[lane] = wait
            else:
                del running[lane]
        earliest = min((wait.place for wait in waits.values()), default=GROUP_BARRIER)
        ready = sorted(lane for lane, wait in waits.items()
                       if wait.place == earliest != GROUP_BARRIER)
        calls = {lane: call for lane in ready if (call := waits.pop(lane).call)}
        for call in calls.values():
            call.lanes = calls


def run_group(threads: list[Thread], entry: str) -> None:
    """The threads share their groupshared memory, and make waves in the order given."""
    module = threads[0].module
    shared = {name: bytearray(data) for name, (data, _) in module.variables.items()}
    waves: list[dict[int, Generator[Wait, None, Value]]] = []
    for index, thread in enumerate(threads):
        thread.lane = index % WAVE_SIZE
        thread.memory = {name: shared[name] if is_shared else bytearray(data)
                         for name, (data, is_shared) in module.variables.items()}
        if thread.lane == 0:
            waves.append({})
        waves[-1][thread.lane] = run_function(thread, module.functions[entry], [])
    while any(waves):
        for wave in waves:
            run_wave(wave)

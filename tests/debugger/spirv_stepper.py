"""Runs the listing of a shader from programs.py, and says what debuggers show at its probes."""

from __future__ import annotations

import operator
import shlex
from collections.abc import Callable, Iterator
from typing import Any

from programs import INPUTS
from views import UNDEFINED, Stop, show

BINARY: dict[str, Callable[[int, int], int]] = {
    "OpIAdd": operator.add, "OpISub": operator.sub, "OpIMul": operator.mul,
    "OpBitwiseAnd": operator.and_, "OpBitwiseOr": operator.or_,
    "OpShiftLeftLogical": operator.lshift, "OpULessThan": operator.lt,
    "OpUGreaterThanEqual": operator.ge, "OpIEqual": operator.eq, "OpINotEqual": operator.ne,
    "OpLogicalAnd": operator.and_, "OpLogicalOr": operator.or_,
}


class Stepper:
    def __init__(self, listing: str) -> None:
        self.code: list[tuple[str, str, list[str]]] = []  # result, opcode, operands
        for line in listing.splitlines():
            words = [] if line.startswith(";") else shlex.split(line)
            result, *words = words[:1] + words[2:] if words[1:2] == ["="] else ["", *words]
            if words:
                is_debug = words[0] == "OpExtInst"
                self.code.append((result, words[3], words[4:]) if is_debug else
                                 (result, words[0], words[1:]))
        self.places = {result: index for index, (result, _, _) in enumerate(self.code)}
        self.values: dict[str, Any] = {}

    def operands(self, result: str) -> list[str]:
        return self.code[self.places[result]][2]

    def scopes(self, scope: str) -> Iterator[str]:
        """A scope and those around it, ending with its function."""
        yield scope
        if self.code[self.places[scope]][1] == "DebugLexicalBlock":
            yield from self.scopes(self.operands(scope)[3])

    def stack(self, scope: str, call: str | None = None) -> list[str]:
        name = self.operands(self.operands(list(self.scopes(scope))[-1])[0])[0]
        return [*(self.stack(*self.operands(call)[1:]) if call else []), name]

    def view(self, notes: list[list[str]], scope: str) -> dict[str, dict[int, int]]:
        shown: dict[str, dict[int, int]] = {}
        visible = set(self.scopes(scope))
        for variable, value, _, *indices in notes:
            name, *_, home = self.operands(variable)[:6]
            if home in visible:
                lane = self.values[indices[0]] if indices else None
                show(shown.setdefault(self.operands(name)[0], {}), lane, self.values.get(value))
        return shown

    def compute(self, opcode: str, operands: list[str]) -> Any:  # noqa: ANN401, PLR0911
        known = [self.values.get(operand) for operand in operands[1:]]
        values: list[Any] = [UNDEFINED if value is None else value for value in known]
        if opcode in BINARY:
            return BINARY[opcode](*values) % 2**32
        if opcode in {"OpCompositeConstruct", "OpConstantComposite"}:
            return values
        if opcode in {"OpCompositeExtract", "OpCompositeInsert"}:
            whole = values[-2] if isinstance(values[-2], list) else [UNDEFINED] * 2
            lane = int(operands[-1])
            parts = [*whole[:lane], values[0], *whole[lane + 1:]]
            return parts if opcode == "OpCompositeInsert" else whole[lane]
        if opcode == "OpVectorShuffle":
            lanes = [lane for value in values[:2]
                     for lane in (value if isinstance(value, list) else [UNDEFINED] * 2)]
            return [lanes[int(index)] for index in operands[3:]]
        if opcode == "OpSelect":
            return values[1] if values[0] else values[2]
        others: dict[str, Callable[[], Any]] = {
            "OpConstant": lambda: int(operands[1]), "OpConstantTrue": lambda: 1,
            "OpConstantFalse": lambda: 0, "OpConstantNull": lambda: [0, 0],
            "OpUndef": lambda: UNDEFINED, "OpLogicalNot": lambda: int(not values[0]),
            "OpAccessChain": lambda: values[-1], "OpLoad": lambda: INPUTS[values[0]],
        }
        return others[opcode]()

    def stops(self) -> Iterator[Stop]:
        """Each has two views: by the notes that have run, and by those earlier in the module."""
        start = next(index for index, (_, op, _) in enumerate(self.code) if op == "OpFunction")
        for result, opcode, operands in self.code[:start]:
            if opcode.startswith(("OpConstant", "OpUndef")):
                self.values[result] = self.compute(opcode, operands)
        at, block, line, scope = start + 1, "", 0, [""]
        notes: list[list[str]] = []
        incoming: dict[str, Any] = {}
        while self.code[at][1] != "OpReturn":
            result, opcode, operands = self.code[at]
            target = self.target(opcode, operands)
            at = self.places[target] if target else at + 1
            if opcode == "OpLabel":
                incoming, previous, block = dict(self.values), block, result
            elif opcode == "OpPhi":
                self.values[result] = incoming[operands[operands.index(previous) - 1]]
            elif opcode == "DebugScope":
                scope = operands
            elif opcode == "DebugLine":
                line = self.values[operands[1]]
            elif opcode == "DebugValue":
                # The value is kept as it is now, since the id may get another.
                self.values[kept := f"{operands[1]}@{len(notes)}"] = self.values.get(operands[1])
                notes.append([operands[0], kept, *operands[2:]])
            elif opcode == "OpStore":
                earlier = [words for _, op, words in self.code[:at] if op == "DebugValue"]
                views = [self.view(notes, scope[0]), self.view(earlier, scope[0])]
                yield Stop(line, self.stack(*scope), views)
            elif result and opcode.startswith("Op"):
                self.values[result] = self.compute(opcode, operands)

    def target(self, opcode: str, operands: list[str]) -> str | None:
        if opcode == "OpBranchConditional":
            return operands[1] if self.values[operands[0]] else operands[2]
        if opcode == "OpSwitch":
            cases = dict(zip(operands[2::2], operands[3::2], strict=True))
            return cases.get(str(self.values[operands[0]]), operands[1])
        return operands[0] if opcode == "OpBranch" else None

"""Runs what LLVM makes of a debug module from programs.py, and says what it shows at its probes."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator

from programs import INPUTS
from views import UNDEFINED, Stop, show

BINARY: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "and": operator.and_,
    "or": operator.or_, "xor": operator.xor, "shl": operator.lshift, "ult": operator.lt,
    "uge": operator.ge, "eq": operator.eq, "ne": operator.ne,
}
VALUE = r"%\d+|-?\d+|true|false|undef"


class Stepper:
    def __init__(self, listing: str) -> None:
        self.nodes = dict(re.findall(r"(?m)^(!\d+) = (?:distinct )?(!DI.*)", listing))
        body = listing.partition("define void @main()")[2].partition("\n}")[0]
        # A switch is put on one line.
        self.code = re.sub(r"\n    (?=i32)|\n  (?=\])", " ", body).splitlines()[1:]
        self.labels = {f"%{line.partition(':')[0]}": index for index, line in enumerate(self.code)
                       if re.match(r"\d+:", line)}
        self.values = {"true": 1, "false": 0, "undef": UNDEFINED}

    def field(self, node: str, name: str) -> str:
        found = re.search(rf'[( ]{name}: "?([^",)]*)', self.nodes[node])
        return found[1] if found else ""

    def stack(self, location: str) -> list[str]:
        scope, call = self.field(location, "scope"), self.field(location, "inlinedAt")
        while not self.field(scope, "name"):
            scope = self.field(scope, "scope")
        return [*(self.stack(call) if call else []), self.field(scope, "name")]

    def read(self, text: str) -> list[int]:
        """The operands in the text."""
        return [self.values[word] if word in self.values else int(word) % 2**32
                for word in re.findall(rf"(?<= )(?:{VALUE})(?=,|\)|$)", text)]

    def compute(self, text: str) -> int:
        opcode = text.removeprefix("icmp ").split()[0]
        if "@dx.op.bufferLoad" in text:
            return INPUTS[self.read(text)[2]]
        if opcode in BINARY:
            return BINARY[opcode](*self.read(text)) % 2**32
        if opcode == "select":
            condition, a, b = self.read(text)
            return a if condition else b
        return self.read(text)[0]  # of an extractvalue or a zext; or for a handle, anything

    def target(self, text: str) -> str:
        labels = re.findall(r"label (%\d+)", text)
        operands = self.read(re.sub(r"label %\d+", "", text))
        if text.startswith("switch"):
            return str(dict(zip(operands[1:], labels[1:], strict=True)).get(operands[0], labels[0]))
        return str(labels[-1] if operands == [0] else labels[0])

    def stops(self) -> Iterator[Stop]:
        at, block, previous, incoming = 0, "%0", "", self.values
        frames: dict[str, dict[str, dict[int, int]]] = {}  # by the call that inlined them
        while not (line := self.code[at].strip()).startswith("ret "):
            text, _, rest = line.partition(", !dbg ")
            result, _, operation = text.rpartition(" = ")
            location, at = rest.partition(",")[0], at + 1
            if text.startswith(("br ", "switch ")):
                previous, block, incoming = block, self.target(text), dict(self.values)
                at = self.labels[block] + 1
            elif operation.startswith("phi "):
                (word,) = set(re.findall(rf"\[ ({VALUE}), {previous} \]", text))
                self.values[result] = incoming[word] if word in incoming else int(word) % 2**32
            elif note := re.search(rf"dbg.value\(metadata i32 ({VALUE}), metadata (!\d+), (.*)",
                                   text):
                piece = re.search(r"fragment, (\d+)", note[3])
                frame = frames.setdefault(self.field(location, "inlinedAt"), {})
                show(frame.setdefault(self.field(note[2], "name"), {}),
                     int(piece[1]) // 32 if piece else None,
                     None if note[1] == "undef" else self.read(f" {note[1]}")[0])
            elif "@dx.op.bufferStore" in text:
                view = frames.get(self.field(location, "inlinedAt"), {})
                yield Stop(int(self.field(location, "line")), self.stack(location), [view])
            elif result:
                self.values[result] = self.compute(operation.replace(" to ", ", "))

"""Random shaders, and the values that their variables hold at each probe.

A probe is a line that stores its own number. Every variable is one or two uints.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field

INPUTS = [3, 2, 5, 7]
PREFACE = """StructuredBuffer<uint> inputs : register(t1);
RWStructuredBuffer<uint> probes : register(u0);
struct Pair { uint x, y; };""".splitlines()
# How each kind of variable is declared, and how its lanes are named.
KINDS = [("uint {} = {};", [""]), ("uint {} = {};", [""]), ("Pair {} = {{ {} }};", [".x", ".y"]),
         ("uint2 {} = uint2({});", [".x", ".y"]), ("uint {}[2] = {{ {} }};", ["[0]", "[1]"])]

Values = dict[str, list[int]]
Names = dict[str, list[str]]  # the variables in scope, with their lanes
Statement = Callable[[Values], "str | None"]  # gives the jump that it ends with, if any
Expression = tuple[str, Callable[[Values], int]]


@dataclass
class Probe:
    line: int
    stack: list[str]
    values: Values


def run_all(statements: list[Statement], values: Values) -> str | None:
    return next((jump for statement in statements if (jump := statement(values))), None)


@dataclass
class Program:
    random: random.Random
    lines: list[str] = field(default_factory=PREFACE.copy)
    probes: list[Probe] = field(default_factory=list)
    functions: dict[str, list[Statement]] = field(default_factory=dict)
    stack: list[str] = field(default_factory=lambda: ["main"])

    def expression(self, names: Names, depth: int = 1) -> Expression:
        choice, number = self.random.random(), self.random.randrange(4)
        if choice < 0.2:
            return f"{number}u", lambda _: number
        if choice < 0.35 or not names:
            return f"inputs[{number}]", lambda _: INPUTS[number]
        if choice < 0.6 or depth == 0:
            name = self.random.choice(list(names))
            lane = self.random.randrange(len(names[name]))
            return name + names[name][lane], lambda values: values[name][lane]
        (a, left), (b, right) = self.expression(names, depth - 1), self.expression(names, depth - 1)
        return f"(({a} * 3 + {b}) & 63)", lambda values: (left(values) * 3 + right(values)) & 63

    def declaration(self, names: Names) -> Statement:
        name, (form, lanes) = f"v{len(self.lines)}", self.random.choice(KINDS)
        parts = [self.expression(names) for _ in lanes]
        self.lines.append(form.format(name, ", ".join(text for text, _ in parts)))
        names[name] = lanes
        return lambda values: values.update({name: [part(values) for _, part in parts]})

    def assignment(self, names: Names) -> Statement:
        name = self.random.choice([name for name in names if not name.startswith("i")])
        lane = self.random.randrange(len(names[name]))
        text, value = self.expression(names)
        self.lines.append(f"{name}{names[name][lane]} = {text};")
        return lambda values: values[name].__setitem__(lane, value(values))

    def probe(self, names: Names) -> Statement:
        line, visible = len(self.lines) + 1, list(names)
        self.lines.append(f"probes[{line}] = {self.expression(names)[0]};")
        return lambda values: self.probes.append(
            Probe(line, self.stack.copy(), {name: values[name].copy() for name in visible}))

    def call(self, names: Names) -> Statement:
        function = self.random.choice(list(self.functions))
        name = self.random.choice([n for n in names if names[n] == [""] and not n.startswith("i")])
        text, value = self.expression(names)
        self.lines.append(f"{function}({name}, {text});")

        def run(values: Values) -> None:
            self.stack.append(function)
            run_all(self.functions[function], {"p": values[name], "q": [value(values)]})
            self.stack.pop()
        return run

    def branch(self, names: Names, depth: int, jumps: list[str]) -> Statement:
        text, value = self.expression(names)
        if self.random.random() < 0.25:
            self.lines.append(f"switch ({text} & 1) {{")
            inner = [jump for jump in jumps if jump != "break"]
            arms = [self.block(f"{label}: {{", names, depth, inner, "} break;")
                    for label in ("case 1", "default")]
            self.lines.append("}")
        else:
            arms = [self.block(f"if ({text} & 1) {{", names, depth, jumps), []]
            if self.random.random() < 0.6:
                arms[1] = self.block("else {", names, depth, jumps)
        return lambda values: run_all(arms[1 - (value(values) & 1)], values)

    def loop(self, names: Names, depth: int) -> Statement:
        name = f"i{len(self.lines)}"
        hint, count = self.random.choice([("", "inputs[1]"), ("[unroll] ", "2")])
        body = self.block(f"{hint}for (uint {name} = 0; {name} < {count}; {name}++) {{",
                          {**names, name: [""]}, depth, ["break", "continue", "return"])

        def run(values: Values) -> str | None:
            for index in range(2):
                values[name] = [index]
                if (jump := run_all(body, values)) in {"break", "return"}:
                    return jump if jump == "return" else None
            return None
        return run

    def block(self, opening: str, names: Names, depth: int, jumps: list[str],
              closing: str = "}") -> list[Statement]:
        self.lines.append(opening)
        names, statements = dict(names), []
        if not names:
            self.lines.append("uint p = inputs[0] + inputs[1];")
            names["p"] = [""]
            statements += [lambda values: values.update(p=[5]), self.probe({})]
            self.lines[-1] = self.lines[-1].partition("=")[0] + "= p;"  # so that `inputs` is used
        for _ in range(self.random.randrange(2, 6)):
            makers = [self.declaration, self.assignment, self.assignment, self.probe, self.probe]
            makers += [self.call] if self.functions else []
            makers += [lambda names: self.branch(names, depth - 1, jumps),
                       lambda names: self.loop(names, depth - 1)] if depth > 0 else []
            statements.append(self.random.choice(makers)(names))
        statements.append(self.probe(names))
        if opening.startswith(("if", "else", "case")) and self.random.random() < 0.3:
            jump = self.random.choice(jumps)
            self.lines.append(f"{jump};")
            statements.append(lambda _: jump)
        self.lines.append(closing)
        return statements


def generate(seed: int) -> tuple[str, list[Probe]]:
    """The source, and the probes in the order in which it reaches them."""
    program = Program(random.Random(seed))
    for name in ("first", "second"):
        program.functions[name] = program.block(
            f"void {name}(inout uint p, uint q) {{", {"p": [""], "q": [""]}, 1, ["return"])
    run_all(program.block("[numthreads(1, 1, 1)] void main() {", {}, 3, ["return"]), {})
    return "\n".join(program.lines) + "\n", program.probes

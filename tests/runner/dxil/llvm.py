"""Parses what `llvm-dis` prints, as far as DXIL uses it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .values import (
    FLOAT_CODES,
    POISON,
    WIDTHS,
    Pointer,
    Scalar,
    Type,
    Value,
    element_pointer,
    encode,
    filled,
    make,
)

TOKEN = re.compile(r'[%@!c]?"[^"]*"|[%@!#]?[-+\w.$]+|;.*|\S')
ESCAPE = re.compile(r"\\([0-9A-F]{2})")
BRACKETS = {"[": "]", "<": ">", "{": "}"}
ALIGNMENT_OR_METADATA = re.compile(r", (align \d+|![\w.]+ !\d+)")
TWO_OF_A_TYPE = re.compile(r"[fi]cmp|f?(add|sub|mul)|[fsu](div|rem)|and|x?or|shl|[al]shr")


@dataclass
class Instruction:
    text: str
    result: str
    opcode: str
    words: list[str] = field(default_factory=list)  # such as a predicate, or a callee's name
    type: Any = "void"  # the type that the instruction names by itself, if any
    operands: list[Value] = field(default_factory=list)  # a string names a register
    labels: list[str] = field(default_factory=list)


class Function(NamedTuple):
    parameters: list[str]
    code: list[Instruction]
    blocks: dict[str, int]  # where each label is in the code


class Variable(NamedTuple):
    data: bytes
    is_shared: bool


@dataclass
class Module:
    types: dict[str, str] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    nodes: dict[str, str] = field(default_factory=dict)

    def metadata(self, name: str) -> Value:
        """A node, as nested lists of strings, integers, names of globals and None."""
        return Line(self, self.nodes[name]).node()


class Line:
    def __init__(self, module: Module, text: str) -> None:
        self.module = module
        self.tokens = [token for token in reversed(TOKEN.findall(text)) if token[0] != ";"]

    def peek(self) -> str:
        return str(self.tokens[-1]) if self.tokens else ""

    def take(self) -> str:
        return str(self.tokens.pop())

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def goes_on(self, closing: str) -> bool:
        """Steps to the next item of a list, or past its end."""
        self.accept(",")
        return not self.accept(closing)

    def skip_brackets(self) -> None:
        while self.take() != ")":
            pass

    def words(self) -> list[str]:
        """Takes the keywords that come before a type."""
        words = []
        while self.peek()[:1].isalpha() and self.peek() not in (*WIDTHS, "void", "label"):
            words.append(self.take())
            if self.accept("("):
                self.skip_brackets()
        return words

    def type(self) -> Type:
        token = self.take()
        result: Type = token
        if token in "[<":
            count, _ = int(self.take()), self.take()
            result = [self.type()] * count
            self.take()
        elif token == "{":
            result = []
            while self.goes_on("}"):
                result.append(self.type())
        elif token in self.module.types:
            result = Line(self.module, self.module.types[token]).type()
        while self.peek() in ("addrspace", "(", "*"):
            if self.take() != "*":
                self.skip_brackets()
            result = "pointer"
        return result

    def value(self, type_: Value) -> Value:
        token = self.take()
        if token[0] == "%":
            return token
        if token[0] == "@":
            return Pointer(token, 0)
        if token in ("undef", "zeroinitializer", "null"):
            return filled(type_, POISON if token == "undef" else b"\0")
        if token in BRACKETS:
            return self.operands(BRACKETS[token])
        if token == "getelementptr":
            self.accept("inbounds")
            self.take()
            pointee = self.type()
            base, *indices = self.operands(")")
            return element_pointer(pointee, base, indices)
        if token == "bitcast":
            self.take()
            pointer = self.operand()
            self.take(), self.type(), self.take()
            return pointer
        if token.startswith("0xH"):
            return Scalar(type_, int(token[3:], 16))
        if token.startswith("0x"):
            return make(type_, Scalar("double", int(token, 16)).real)
        if type_ in FLOAT_CODES:
            return make(type_, float(token))
        return make(type_, token == "true" if type_ == "i1" else int(token))

    def operand(self) -> Value:
        type_ = self.type()
        while self.peek() in ("noalias", "nocapture", "nonnull", "zeroext", "signext"):
            self.take()
        return self.value(type_)

    def operands(self, closing: str) -> list[Value]:
        values = []
        while self.goes_on(closing):
            values.append(self.operand())
        return values

    def node(self) -> Value:
        self.accept("distinct")
        if self.accept("null"):
            return None
        if self.accept("!"):
            self.take()
            items = []
            while self.goes_on("}"):
                items.append(self.node())
            return items
        if self.peek().startswith('!"'):
            return ESCAPE.sub(lambda code: chr(int(code[1], 16)), self.take()[2:-1])
        if self.peek().startswith("!"):
            return self.module.metadata(self.take())
        value = self.operand()
        return value[0] if isinstance(value, Pointer) else value and value.bits


def parse_instruction(module: Module, text: str) -> Instruction:
    line = Line(module, ALIGNMENT_OR_METADATA.sub("", text))
    result = line.take() if line.peek()[0] == "%" else ""
    line.accept("=")
    made = Instruction(text, result, line.take(), line.words())
    if made.opcode == "call":
        made.type = line.type()
        made.words = [line.take()]
        line.take()
        if not made.words[0].startswith("@llvm."):  # those are for debuggers and optimisers
            made.operands = line.operands(")")
        return made
    if made.opcode in ("alloca", "load", "getelementptr", "phi"):
        made.type = line.type()
    operand_type: Type = made.type
    while line.tokens:
        if line.peek() in (",", "]", "void", "seq_cst") or (
                line.peek() == "[" and made.opcode in ("phi", "switch")):
            line.take()
        elif line.accept("to"):
            made.type = line.type()
        elif line.accept("label") or (made.opcode == "phi" and made.operands[len(made.labels):]):
            made.labels.append(line.take())
        elif made.opcode == "extractvalue" and made.operands:
            made.operands.append(line.value("i32"))
        else:
            # A phi's operands, and the second of an operator, are written without their type.
            if made.opcode != "phi" and not (
                    made.operands and TWO_OF_A_TYPE.fullmatch(made.opcode)):
                operand_type = line.type()
            made.operands.append(line.value(operand_type))
    return made


def parse_function(module: Module, header: str, body: str) -> None:
    line = Line(module, header)
    line.words(), line.type()
    name, _ = line.take(), line.take()
    parameters = []
    while line.goes_on(")"):
        line.type()
        while line.peek()[0] != "%":
            line.take()
        parameters.append(line.take())
    # Unless it has a name, the first block is numbered after the parameters that have none.
    function = Function(parameters, [], {})
    label = f"%{sum(parameter[1:].isdigit() for parameter in parameters)}"
    for text in re.sub(r"\n(    |  \])", r" \1", body).splitlines():
        if text.startswith(" "):
            function.blocks.setdefault(label, len(function.code))
            function.code.append(parse_instruction(module, text.strip()))
        elif text:
            label = "%" + text.partition(":")[0]
    module.functions[name] = function


def parse_module(text: str) -> Module:
    module = Module(types=dict(re.findall(r"(?m)^(%.*) = type (.*)", text)),
                    nodes=dict(re.findall(r"(?m)^(![\w.]+) = (.*)", text)))
    for name, definition in re.findall(r"(?m)^(@.*) = (.*)", text):
        line = Line(module, definition)
        words = line.words()
        value = filled(line.type(), POISON) if "external" in words else line.operand()
        module.variables[name] = Variable(encode(value), "addrspace" in words)
    for header, body in re.findall(r"(?ms)^define (.*?) \{\n(.*?)^\}", text):
        parse_function(module, header, body)
    return module

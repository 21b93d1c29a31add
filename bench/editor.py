#!/usr/bin/env python3
"""Measures umber-lsp on a project that has a batch file, as an editor would use it."""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

ROOT = Path(__file__).resolve().parent.parent
SUFFIXES = (".hlsl", ".hlsli", ".h")
NEW_NAME = "renamed_symbol"
Json = Any


class RefusedError(Exception):
    pass


class Server:
    """Columns count bytes, and so all text is bytes."""

    def __init__(self, program: Path, batch: Path) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.diagnostics: dict[str, Any] = {}  # the last notification, by URI
        self.count = 0
        options = {"batchFiles": [batch.name]}
        client = {"general": {"positionEncodings": ["utf-8"]}}
        root = batch.parent.as_uri()
        start = self.ask(
            "initialize", rootUri=root, capabilities=client, initializationOptions=options
        )
        self.legend = start["capabilities"]["semanticTokensProvider"]["legend"]

    def send(self, **message: object) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        header = self.process.stdout.readline()
        if not header:
            sys.exit(f"the server ended with status {self.process.wait()}")
        message: dict[str, Any] = json.loads(self.process.stdout.read(int(header[15:]) + 2))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]
        return message

    def ask(self, method: str, **params: object) -> Json:
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while (message := self.receive()).get("id") != self.count:
            pass
        if "error" in message:
            raise RefusedError(message["error"]["message"])
        return message["result"]

    def ask_at(self, method: str, path: Path, line: int, column: int, **params: object) -> Json:
        document, position = {"uri": path.as_uri()}, {"line": line, "character": column}
        return self.ask(
            f"textDocument/{method}", textDocument=document, position=position, **params
        )

    def tell(self, method: str, path: Path, text: str = "", **params: object) -> None:
        self.count += 1
        document = {"uri": path.as_uri(), "version": self.count, "text": text}
        self.send(method=f"textDocument/{method}", params={"textDocument": document, **params})

    def replace(self, path: Path, line: int, start: int, end: int, text: str) -> None:
        ends = {
            "start": {"line": line, "character": start},
            "end": {"line": line, "character": end},
        }
        self.tell("didChange", path, contentChanges=[{"range": ends, "text": text}])

    def await_diagnostics(self, path: Path) -> list[dict[str, Any]]:
        while self.diagnostics.get(path.as_uri(), {}).get("version") != self.count:
            self.receive()
        return list(self.diagnostics[path.as_uri()]["diagnostics"])

    def jobs(self, path: Path) -> list[dict[str, Any]]:
        return list(
            self.ask("workspace/executeCommand", command="umber.jobs", arguments=[path.as_uri()])
        )

    def cpu_seconds(self) -> float:
        return time.clock_gettime((~self.process.pid << 3) | 2)  # Linux's clock of a process

    def resident_megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def read(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig", errors="replace")


def sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES)


def percentiles(seconds: list[float]) -> str:
    ordered = sorted(seconds)
    return " / ".join(f"{1e3 * ordered[int(len(ordered) * part)]:.1f}" for part in (0.5, 0.95))


def dxc_time(server: Server, path: Path, options: argparse.Namespace) -> str:
    """The least of three, for the file's own job: with -fcgl, which is its front end, and whole."""
    output = server.ask(
        "workspace/executeCommand", command="umber.output", arguments=[path.as_uri()]
    )

    def run(*flags: str) -> float:
        start = time.perf_counter()
        command = [options.dxc, *output["arguments"], "-Fc", os.devnull, *flags]
        subprocess.run(command, cwd=options.batch.parent, capture_output=True, check=True)
        return time.perf_counter() - start

    both = (min(run(*flags) for _ in range(3)) for flags in (["-fcgl"], []))
    return " / ".join(f"{1e3 * seconds:.0f}" for seconds in both)


def latency(server: Server, options: argparse.Namespace) -> None:
    """Types a statement before `return`s all over each file."""
    statement = "float3 typed = normalize(float3(1, 2, 3)).zyx;"
    print(
        "| File | Diagnostics | Completion | Diagnostics, CPU | Completion, CPU | All jobs | dxc |"
    )
    for path in options.files:
        text = read(path)
        lines = [
            n for n, line in enumerate(text.split("\n")) if re.match(r"\s*return\b|}\s*$", line)
        ]
        server.tell("didOpen", path, text)
        server.ask("umber/finishChecking")
        times: list[list[float]] = [[], [], [], []]
        for completes, line in enumerate(random.choices(lines, k=6)):
            for column, character in enumerate(statement):
                start, cpu_start = time.perf_counter(), server.cpu_seconds()
                server.replace(path, line, column, column, character)
                if completes % 2:
                    server.ask_at("completion", path, line, column + 1)
                else:
                    server.await_diagnostics(path)
                times[completes % 2].append(time.perf_counter() - start)
                times[completes % 2 + 2].append(server.cpu_seconds() - cpu_start)
                time.sleep(0.02)
            server.replace(path, line, 0, len(statement), "")
        server.replace(path, 0, 0, 0, "static const int typed = 1; ")
        start = time.perf_counter()
        server.ask("umber/finishChecking")
        all_jobs = f"{1e3 * (time.perf_counter() - start):.0f} ({len(server.jobs(path))})"
        server.tell("didClose", path)
        cells = [path.name, *map(percentiles, times), all_jobs, dxc_time(server, path, options)]
        print(f"| {' | '.join(cells)} |", flush=True)


def errors(server: Server, options: argparse.Namespace) -> None:
    """Opens each shader and header, and waits until every job that reads it has been checked."""
    counts: Counter[str] = Counter()
    for path in sources(options.batch.parent):
        server.tell("didOpen", path, read(path))
        server.ask("umber/finishChecking")
        found = server.diagnostics[path.as_uri()]["diagnostics"]
        kind = "files that a job reads" if server.jobs(path) else "other files"
        counts[kind] += 1
        counts[f"{kind}, with warnings"] += any(d["severity"] == 2 for d in found)
        counts[f"{kind}, with errors"] += any(d["severity"] == 1 for d in found)
        for error in [d for d in found if d["severity"] == 1][:3]:
            print(f"{path}:{error['range']['start']['line'] + 1}: {error['message']}")
        server.tell("didClose", path)
    print(dict(counts))


def declarations(server: Server, path: Path) -> list[tuple[Path, int, int]]:
    data = server.ask_at("semanticTokens/full", path, 0, 0)["data"]
    declares = 1 << server.legend["tokenModifiers"].index("declaration")
    found, line, column = [], 0, 0
    for i in range(0, len(data), 5):
        line, column = line + data[i], data[i + 1] + (0 if data[i] else column)
        if data[i + 4] & declares:
            found.append((path, line, column))
    return found


class Listings:
    """The code of each job, as it was first. A batch writes only the listings that have changed."""

    def __init__(self, umber: Path, batch: Path) -> None:
        self.umber, self.batch = umber, batch
        self.first: dict[Path, str] = {}

    def changed_code(self) -> list[str]:
        command = [str(self.umber), "batch", self.batch.name, "-j", "1"]
        run = subprocess.run(command, cwd=self.batch.parent, capture_output=True, check=False)
        if run.returncode != 0:
            return [run.stderr.decode()[:500]]
        changed = []
        for path in (self.batch.parent / "listings").iterdir():
            listing = path.read_text()
            first = self.first.setdefault(path, listing)
            if listing != first and strip_names(listing) != strip_names(first):
                changed.append(path.name)
        return changed


def strip_names(listing: str) -> list[str]:
    """Drops comments, metadata and strings, and numbers the names in the order that they come."""
    numbers: dict[str, str] = {}
    names = re.compile(r'[%@]"[^"]*"|[%@][\w.$]+')

    def number(match: re.Match[str]) -> str:
        # In a library, the name of createHandleForLib ends with that of a resource's type.
        is_operation = "dx.op." in match[0] and "ForLib" not in match[0]
        return match[0] if is_operation else numbers.setdefault(match[0], f"%{len(numbers)}")

    lines = (line.partition(";")[0].strip() for line in listing.split("\n"))
    code = (line for line in lines if line and not re.match(r"!|Op(Member)?Name", line))
    return [re.sub(r'"[^"]*"', '""', names.sub(number, line)) for line in code]


def rename(server: Server, options: argparse.Namespace) -> None:
    """Each job of the batch must write its listing into the folder `listings`, with -Fc."""
    folder = options.batch.parent
    symbols = [
        s for path in sources(folder) if server.jobs(path) for s in declarations(server, path)
    ]
    counts: Counter[str] = Counter()
    seconds = []
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(shutil.copytree(folder, Path(temporary) / "copy"))
        listings = Listings(options.umber, copy / options.batch.name)
        if failures := listings.changed_code():
            sys.exit(failures[0])
        for path, line, column in random.sample(symbols, options.count):
            start = server.cpu_seconds()
            try:
                edit = server.ask_at("rename", path, line, column, newName=NEW_NAME)
            except RefusedError as refusal:
                counts["refused: " + re.sub(r".*safely: (at \S+, )?", "", str(refusal))] += 1
                print(f"{path.name}:{line + 1}: {refusal}", flush=True)
                continue
            finally:
                seconds.append(server.cpu_seconds() - start)
            edited = [Path(url2pathname(uri.removeprefix("file://"))) for uri in edit["changes"]]
            for file, edits in zip(edited, edit["changes"].values(), strict=True):
                (copy / file.relative_to(folder)).write_bytes(apply_edits(file, edits))
            wrong = listings.changed_code()
            counts["changed the code" if wrong else "same code"] += 1
            if wrong:
                print(f"{path}:{line + 1}:{column + 1}: WRONG: {wrong[0]}", flush=True)
            for file in edited:
                shutil.copyfile(file, copy / file.relative_to(folder))
    print(f"{len(symbols)} symbols; {dict(counts)}; CPU ms {percentiles(seconds)}")


def apply_edits(path: Path, edits: list[dict[str, Any]]) -> bytes:
    lines = path.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n")
    for edit in sorted(edits, key=lambda edit: -edit["range"]["start"]["character"]):
        start, end = edit["range"]["start"], edit["range"]["end"]
        line = lines[start["line"]]
        lines[start["line"]] = (
            line[: start["character"]] + NEW_NAME.encode() + line[end["character"] :]
        )
    return b"\n".join(lines)


def typing(server: Server, options: argparse.Namespace) -> None:
    """Types each file from nothing, with a completion after each character."""
    for path in options.files:
        text, line, column, memory = read(path), 0, 0, []
        server.tell("didOpen", path)
        for count, character in enumerate(text, 1):
            server.replace(path, line, column, column, character)
            line, column = (
                (line + 1, 0) if character == "\n" else (line, column + len(character.encode()))
            )
            server.ask_at("completion", path, line, column)
            if count % (len(text) // 10) == 0:
                memory.append(f"{server.resident_megabytes():.1f}")
        server.ask("umber/finishChecking")
        left = len(server.diagnostics[path.as_uri()]["diagnostics"])
        print(f"{path.name}: {line} lines, {len(text)} characters, {left} diagnostics at the end")
        print(f"resident MB after each tenth: {', '.join(memory)}")


def main() -> None:
    checks: dict[str, Callable[[Server, argparse.Namespace], None]] = {
        check.__name__: check for check in (latency, errors, rename, typing)
    }

    def absolute(path: str) -> Path:
        return Path(path).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("batch", type=absolute, help="in the folder that its paths start from")
    parser.add_argument("files", type=absolute, nargs="*", help="for latency and typing")
    parser.add_argument("--server", type=absolute, default=ROOT / "build" / "umber-lsp")
    parser.add_argument("--umber", type=absolute, default=ROOT / "build" / "umber")
    parser.add_argument("--dxc", default="dxc")
    parser.add_argument("--count", type=int, default=200, help="of symbols to rename")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random.seed(options.seed)
    server = Server(options.server, options.batch)
    checks[options.check](server, options)
    server.ask("shutdown")
    print(f"load average {os.getloadavg()[0]:.1f}, on {os.cpu_count()} processors")


if __name__ == "__main__":
    main()

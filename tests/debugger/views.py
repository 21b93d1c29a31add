"""What a debugger shows where it stops."""

from __future__ import annotations

from typing import NamedTuple

UNDEFINED = 0xCDCDCDCD


class Stop(NamedTuple):
    line: int
    stack: list[str]
    views: list[dict[str, dict[int, int]]]  # for each kind of debugger: the known lanes, by name


def show(lanes: dict[int, int], lane: int | None, value: int | list[int] | None) -> None:
    """Applies a note of one lane, or of the whole variable. None is an unknown value."""
    if lane is None:
        lanes.clear()
    else:
        lanes.pop(lane, None)
    if isinstance(value, list):
        lanes.update(enumerate(value))
    elif value is not None:
        lanes[lane or 0] = value

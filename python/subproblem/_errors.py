"""What is raised, or warned of, when the engine can't take a function."""

from __future__ import annotations

from ._native import EngineError as EngineError


class UnsupportedError(Exception):
    """The engine can't be sure of giving Python's answer. It says why, and where."""

    __module__ = "subproblem"

    def __init__(self, reason: str, filename: str | None = None, line: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.filename = filename
        self.line = line

    def __str__(self) -> str:
        if self.filename is None or self.line is None:
            return self.reason
        import linecache

        source = linecache.getline(self.filename, self.line).strip()
        return f"{self.filename}:{self.line}: {self.reason}\n  {source}".rstrip()


class NotCompiled(UnsupportedError):
    """The engine found nothing impure in a function, but has no compiled form for it."""


class TooEarly(Exception):
    """The data has so many rows, its one argument, that copying them would not pay off yet."""


class FallbackWarning(UserWarning):
    """A function that does much work stays in Python, or runs top-down for want of a table."""

    __module__ = "subproblem"


def locate(error: UnsupportedError, filename: str, line: int) -> UnsupportedError:
    """Give an error a place, unless it has a more exact one."""
    if error.line is None:
        error.filename, error.line = filename, line
    return error

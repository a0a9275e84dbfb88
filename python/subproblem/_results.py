"""What a cached function says about its work."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False  # Importing `typing` would take longer than importing this package.
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, NamedTuple

    class CacheInfo(NamedTuple):
        hits: int
        misses: int
        maxsize: int | None
        currsize: int

else:
    CacheInfo = namedtuple("CacheInfo", "hits misses maxsize currsize", module="subproblem")


class Fields:
    """Named values, to which a later release may add."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in vars(self).items() if name[0] != "_")
        return f"{type(self).__name__}({', '.join(fields)})"


class Report(Fields):
    """How a function has been solved since its cache was last cleared."""

    def __init__(
        self,
        strategy: str,
        states: int,
        reason: str | None,
        shortcuts: Iterable[tuple[str, int]] = (),
    ) -> None:
        self.strategy = strategy
        """The engine's `memo`, `table` or `jump`; else `python`, or `interpret` if that was asked for."""
        self.states = states
        """The states solved. A table counts its cells."""
        self.reason = reason
        """What kept it from a higher strategy."""
        self.shortcuts = list(shortcuts)
        """The name and the line of each shortcut that was taken."""


class Step(Fields):
    """One state of a solution."""

    def __init__(
        self, function: str, args: tuple[Any, ...], value: Any, choice: dict[str, Any] | None = None
    ) -> None:
        self.function = function
        self.args = args
        self.value = value
        """The state's value or, in a solution that is not optimal, what that is worth from here."""
        self.choice = choice or {}
        """What was chosen, such as `{"coin": 4}` or `{"option": "take"}`. A base case has none."""

    def __eq__(self, other: object) -> bool:
        """A step is its state and its value. The choice shows in the steps that follow."""
        fields = ("function", "args", "value")
        return type(other) is Step and all(vars(self)[at] == vars(other)[at] for at in fields)


class Explanation:
    """What a tutor would say about one call. It prints as text, and is a page in Jupyter."""

    def __init__(self, value: Any, text: str, html: str, json: str) -> None:
        self.value = value
        """The value of the call."""
        self.text = text
        """What `subproblem explain` prints."""
        self.html = html
        """The page of `subproblem explain --html`, which needs no other file."""
        self.json = json
        """What `subproblem explain --json` prints."""

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        """A frame keeps the page's styles and scripts apart from the notebook's."""
        from html import escape

        return (
            f'<iframe srcdoc="{escape(self.html)}" sandbox="allow-scripts" title="Explanation"'
            ' style="width: 100%; height: 48rem; border: 0; resize: vertical"></iframe>'
        )

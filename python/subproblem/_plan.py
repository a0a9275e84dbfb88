"""Everything that is settled before the engine is given a call: snapshot, proof and program."""

from __future__ import annotations

import functools
import sys

from ._cached import anchor_of
from ._domain import Arguments, scalar_of
from ._errors import UnsupportedError, locate
from ._flow import Flow
from ._keys import SCALARS, Pinned, are_plain, parts, split
from ._kinds import Constant, Record, Routine, Scalar, boxes, has_numpy, scalars, within
from ._program import Program
from ._snapshot import Instance, Snapshot, numpy_kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ._cached import Cached
    from ._kinds import Kinds
    from ._native import Engine, EngineError


class Plan:
    """Raises `UnsupportedError` unless the engine may be given this call."""

    def __init__(self, cached: Cached[Any], key: Any) -> None:
        self.snapshot = Snapshot()
        self.flow = Flow(self.snapshot)
        self.settings = cached._settings
        self.members: dict[Cached[Any], Routine] = {}
        """The cached functions that it reaches."""
        self._signatures: set[object] = set()
        (root,) = self.flow.of_value(self.snapshot.freeze(cached))
        assert isinstance(root, Routine)
        self.root = root
        self.key = self.snapshot.freeze(key)
        self.admit(root, [self.key])

    def admit(self, routine: Routine, keys: list[Any]) -> None:
        """Extend the proof to calls with these copied keys."""
        known = len(self._signatures)
        if are_plain(keys):
            keys = [*{tuple(map(type, parts(key))): key for key in keys}.values()]
        for key in keys:
            if (signature := (routine, _signature(key))) not in self._signatures:
                self._signatures.add(signature)
                self.flow.enter(routine, self._arguments(routine, key))
        if len(self._signatures) > known:
            self.flow.run()
            self.members = {it.cached: it for it in self.flow.routines if it.cached}

    def covers(self, routine: Routine, key: Any) -> bool:
        """Whether the proof already holds for a call with this copied key."""
        signature = routine, _signature(key)
        if signature in self._signatures:
            return True
        args, keywords = split(key)
        if len(args) > len(routine.positional):
            return False
        for name, value in (dict(zip(routine.positional, args)) | keywords).items():
            if not self._kinds(value) <= routine.parameters.get(name, set()):
                return False
        self._signatures.add(signature)
        return True

    def may_share_entry(self, routine: Routine, key: Any) -> bool:
        """Whether an uncovered key may equal one of the engine's that has other types."""
        args, keywords = split(key)
        for name, value in (dict(zip(routine.positional, args)) | keywords).items():
            known = _numbers(routine.parameters.get(name, set()))
            given = _numbers(self._kinds(value))
            if known and given and len(known | given) > 1:
                return True
        return self.mixes_equal_keys() or routine.node.args.vararg is not None

    def _arguments(self, routine: Routine, key: Any) -> Arguments:
        args, keywords = split(key)
        arguments = Arguments(routine.node, map(self._kinds, args))
        arguments.keywords = {name: self._kinds(value) for name, value in keywords.items()}
        return arguments

    def _kinds(self, value: Any) -> Kinds:
        """The kind of an argument, which other arguments of its signature share."""
        if type(value) in SCALARS or numpy_kind(type(value)):
            return {scalar_of(type(value))}
        if type(value) is tuple:
            return self.flow.fields(_signature(value), [self._kinds(item) for item in value])
        return self.flow.of_value(value)

    @functools.cached_property
    def program(self) -> Program:
        return Program(self.flow)

    def solve(
        self, engine: Engine, routine: Routine, keys: Iterable[Any]
    ) -> tuple[list[Any], float]:
        """The engine's values for one copied key, or for many with no keywords, and its time."""
        args, keywords = split(next(iter(keys)))
        calls = [(*args, *keywords.values())] if keywords else keys
        name, translate = self.program.name_of(routine), self.program.translate
        try:
            values, seconds = engine.call(name, calls, list(keywords), translate)
        except ValueError as error:
            raise UnsupportedError(f"an argument can't be copied: {error}") from None
        if self._has_numpy_results:
            values = [_typed(routine.results, value) for value in values]
        return values, seconds

    def mixes_equal_keys(self) -> bool:
        """Whether equal keys that differ may meet, so that the first decides.

        Those are numbers of unlike types, and `0.0` and `-0.0`.
        """
        return any(len(types) > 1 or float in types for types in self._number_types())

    def mixes_types(self) -> bool:
        """Whether keys such as `(1, 0)` and `(True, 0)` may meet."""
        return any(len(types) > 1 for types in self._number_types())

    def _number_types(self) -> list[set[type]]:
        """For each parameter, the types of the numbers in it that are compared in a key."""
        return [
            {it.plain for it in _numbers(kinds.difference(boxes(kinds, "list", "array")))}
            for routine in self.members.values()
            for kinds in routine.parameters.values()
        ]

    def anchor(self, key: Any) -> object:
        """An argument of the first call that every state has, such as `self`, or else `None`."""
        for part, copy in zip(parts(key), parts(self.key)):
            if type(part) is Pinned or isinstance(copy, Instance):
                kinds = self.flow.of_value(copy)
                is_alone = all(len(it.family.members) == 1 for it in kinds if type(it) is Record)
                members = self.members.values()
                if is_alone and all(kinds in it.parameters.values() for it in members):
                    return anchor_of(part)
        return None

    @functools.cached_property
    def _has_numpy_results(self) -> bool:
        return any(has_numpy(within(it.results)) for it in self.members.values())

    def relocated(self, reason: str | None) -> str | None:
        """A reason of the engine's, with its place in the user's file and not in the program."""
        text, found, place = (reason or "").rpartition(" (<cached>:")
        if not found:
            return reason
        origin = self.program.origins.get(int(place.partition(":")[0]))
        return f"{text} ({origin[0]}:{origin[1]})" if origin else text

    def refusal(self, error: EngineError) -> UnsupportedError:
        """Why the engine gave up on a call that Python may yet answer."""
        kind, message, line = error.args
        if kind == "cancelled":
            message = "its int64 arithmetic can't be shown not to wrap around"
        refusal = UnsupportedError(message)
        place = self.program.origins.get(line)
        return locate(
            refusal, *place or (self.root.scope.definition.filename, self.root.node.lineno)
        )


def _signature(value: Any) -> object:
    """What the kinds of a copied key depend on."""
    kind = type(value)
    if kind is tuple:
        args, keywords = split(value)
        return (*map(_signature, args), *((it, _signature(keywords[it])) for it in keywords))
    if kind in SCALARS or isinstance(value, Instance) or numpy_kind(kind):
        return kind
    return id(value)


def _numbers(kinds: Kinds) -> set[Scalar]:
    return {it.general for it in scalars(within(kinds)) if it.plain in (bool, int, float)}


def _typed(kinds: Kinds, value: Any) -> Any:
    """The engine's result, with the NumPy type that Python's would have."""
    if not has_numpy(within(kinds)):
        return value
    if type(value) is tuple:
        tuples = [it for it in boxes(kinds) if len(it.fields) in (0, len(value))]
        rows = [box.fields or [box.items] * len(value) for box in tuples]
        return tuple(_typed(set().union(*column), item) for item, *column in zip(value, *rows))
    names = {
        scalar.numpy
        for scalar in scalars(kinds)
        if scalar.plain is type(value) and (type(scalar) is not Constant or scalar.value == value)
    }
    if len(names) != 1:
        raise UnsupportedError("its result may or may not be a NumPy number; use `.tolist()`")
    (name,) = names
    return getattr(sys.modules["numpy"], name)(value) if name else value

"""The kinds of value that the analysis tells apart, and what operators do with them."""

from __future__ import annotations

import _ast as ast

from ._errors import UnsupportedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, TypeAlias

    from ._snapshot import Family, Function, Namespace
    from ._source import Definition

    Kinds: TypeAlias = set["Kind"]


class Kind:
    """A set of values that are alike for the analysis. Kinds are compared by identity."""


class Scalar(Kind):
    def __init__(self, plain: type, numpy: str = "") -> None:
        self.plain = plain
        """The type that the engine gives it."""
        self.numpy = numpy
        """The name of its NumPy type, if it has one."""
        self.general = self


class Constant(Scalar):
    """One number. Base cases are told apart so that the type of a NumPy result can be known."""

    def __init__(self, value: float) -> None:
        super().__init__(type(value))
        self.value = value
        self.general = PLAIN[type(value)]


INT, FLOAT, BOOL, STR, NONE = (Scalar(plain) for plain in (int, float, bool, str, type(None)))
PLAIN = {scalar.plain: scalar for scalar in (INT, FLOAT, BOOL, STR, NONE)}
INT64, FLOAT64, NUMPY_BOOL = Scalar(int, "int64"), Scalar(float, "float64"), Scalar(bool, "bool_")
NUMPY = {"i8": INT64, "f8": FLOAT64, "b1": NUMPY_BOOL}
NUMPY |= {f"i{size}": Scalar(int, f"int{8 * size}") for size in (1, 2, 4)}
NUMPY |= {f"u{size}": Scalar(int, f"uint{8 * size}") for size in (1, 2, 4)}


class Box(Kind):
    """The containers that one expression makes, or those at one place in the data."""

    def __init__(self, form: str, is_data: bool = False) -> None:
        self.form = form
        """`list`, `tuple`, `dict`, `set`, `range`, `array`, `view` or `iterator`."""
        self.is_data = is_data
        """Whether they exist outside the call."""
        self.items: Kinds = set()
        """For a dict, the values."""
        self.keys: Kinds = set()
        self.fields: list[Kinds] = []
        """For tuples of one length, the items by position."""
        self.names: tuple[str, ...] = ()
        """For named tuples, the names of the fields."""


class Record(Kind):
    """The instances of a class."""

    def __init__(self, family: Family) -> None:
        self.family = family


class Module(Kind):
    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace


class Builtin(Kind):
    """A function of the standard library that the engine has too."""

    def __init__(self, module: str, name: str) -> None:
        self.module = module
        self.name = name


class Scope:
    """A function of the snapshot. The scopes inside it share its variables."""

    def __init__(self, function: Function, definition: Definition) -> None:
        self.function = function
        self.definition = definition
        self.variables: dict[str, Kinds] = {}

    def variable(self, name: str) -> Kinds:
        return self.variables.setdefault(self.definition.mangle(name), set())


class Routine(Kind):
    """A function of the snapshot, or one that is defined inside such a function."""

    def __init__(self, scope: Scope, node: ast.FunctionDef | ast.Lambda) -> None:
        self.scope = scope
        self.node = node
        self.is_outer = node is scope.definition.node
        self.cached = scope.function.cached if self.is_outer else None
        self.positional = [it.arg for it in (*node.args.posonlyargs, *node.args.args)]
        names = [*self.positional, *(it.arg for it in node.args.kwonlyargs)]
        self.parameters: dict[str, Kinds] = {name: set() for name in names}
        self.results: Kinds = set()


class Method(Kind):
    def __init__(self, routine: Routine, receiver: Record) -> None:
        self.routine = routine
        self.receiver = receiver


def boxes(kinds: Iterable[Kind], *forms: str) -> list[Box]:
    return [kind for kind in kinds if isinstance(kind, Box) and (not forms or kind.form in forms)]


def scalars(kinds: Iterable[Kind]) -> list[Scalar]:
    return [kind for kind in kinds if isinstance(kind, Scalar)]


def has_numpy(kinds: Iterable[Kind]) -> bool:
    return any(scalar.numpy for scalar in scalars(kinds))


def within(kinds: Iterable[Kind]) -> Iterator[Kind]:
    """The kinds, and those of everything that they contain."""
    seen = set(kinds)
    pending = list(seen)
    while pending:
        yield (kind := pending.pop())
        if isinstance(kind, Box):
            pending += (kind.items | kind.keys) - seen
            seen |= kind.items | kind.keys


def describe(kind: Kind) -> str:
    match kind:
        case Box(form="array"):
            return "a whole array"
        case Box(form="iterator"):
            return "an iterator"
        case Box():
            return f"a {kind.form}"
        case Record():
            return f"a `{kind.family.original.__name__}`"
        case Module():
            return "a module or a class"
        case Scalar():
            return f"a `numpy.{kind.numpy}`" if kind.numpy else f"a `{kind.plain.__name__}`"
    return "a function"


def refuse(action: str, kind: Kind) -> UnsupportedError:
    return UnsupportedError(f"it {action} {describe(kind)}")


def iterated(kinds: Kinds, in_order: bool = True) -> Kinds:
    """What iterating gives."""
    items: Kinds = set()
    for kind in kinds:
        if isinstance(kind, Box):
            if kind.form == "set" and in_order and not kind.is_data:
                raise UnsupportedError("it depends on the order of a set")
            items |= kind.keys if kind.form == "dict" else kind.items
        elif kind is STR:
            items.add(STR)
        elif not isinstance(kind, Scalar):
            raise refuse("iterates over", kind)
    return items


def check_truth(kinds: Kinds) -> None:
    for kind in kinds:
        is_custom = isinstance(kind, Record) and kind.family.defines("__bool__", "__len__")
        if is_custom or isinstance(kind, Module) or boxes([kind], "array"):
            raise refuse("tests the truth of", kind)


def check_comparable(kinds: Kinds, action: str = "compares") -> None:
    """The engine must compare and hash them as Python does."""
    special = "__eq__", "__ne__", "__hash__", "__lt__", "__le__", "__gt__", "__ge__"
    for kind in within(kinds):
        if isinstance(kind, Record) and not kind.family.defines(*special):
            continue
        if not isinstance(kind, Scalar | Box) or boxes([kind], "array", "view", "iterator"):
            raise refuse(action, kind)
    if has_numpy(kinds) and boxes(kinds, "list", "tuple", "range"):
        raise UnsupportedError("it compares a NumPy number with a sequence")


def check_printable(kinds: Kinds) -> None:
    for kind in within(kinds):
        is_sequence = isinstance(kind, Box) and kind.form in ("list", "tuple") and not kind.names
        if not (is_sequence or isinstance(kind, Scalar) and not kind.numpy):
            raise refuse("makes text of", kind)


def check_numbers(kinds: Kinds, action: str) -> None:
    for kind in kinds:
        if not isinstance(kind, Scalar):
            raise refuse(action, kind)


def compared(operator: type[ast.cmpop], left: Kinds, right: Kinds) -> Kinds:
    """The kinds of `left operator right`. Sequences are ordered as their first unequal items are."""
    is_equality = operator in (ast.Eq, ast.NotEq)
    both = left | right
    results: Kinds = {NUMPY_BOOL} if has_numpy(both if is_equality else within(both)) else set()
    are_plain = all(any(not has_numpy([kind]) for kind in side) for side in (left, right))
    return results | {BOOL} if are_plain or is_equality and both & {NONE, STR} else results


def arithmetic(operator: type[ast.operator], left: Scalar, right: Scalar) -> Kinds:
    """The kinds of `left operator right`, which has none if it raises."""
    types = {left.plain, right.plain}
    is_bitwise = operator in (ast.BitAnd, ast.BitOr, ast.BitXor)
    if type(None) in types:
        return set()
    if str in types:
        return {STR}
    if left.numpy or right.numpy:
        return _numpy_arithmetic(operator, left, right, is_bitwise)
    if isinstance(left, Constant) and isinstance(right, Constant) and operator is ast.Add:
        # Only sums such as `0 + 0` and `inf + 1` are kept, so that the constants stay few.
        total = _sum(left.value, right.value)
        if same := [it for it in (left, right) if (it.plain, it.value) == (type(total), total)]:
            return {same[0]}
    if float in types or operator is ast.Div:
        return {FLOAT}
    if operator is ast.Pow and not (isinstance(right, Constant) and right.value >= 0):
        return {INT, FLOAT}
    return {BOOL if is_bitwise and types == {bool} else INT}


def _sum(left: float, right: float) -> Any:
    try:
        return left + right
    except OverflowError:
        return None


def _numpy_arithmetic(
    operator: type[ast.operator], left: Scalar, right: Scalar, is_bitwise: bool
) -> Kinds:
    types = {left.plain, right.plain}
    if operator is ast.Pow:
        raise UnsupportedError("it takes a power of a NumPy number")
    if float in types or operator is ast.Div:
        return {FLOAT64}
    if types == {bool}:
        if not is_bitwise:
            raise UnsupportedError("it does arithmetic on NumPy's booleans, which saturates")
        return {NUMPY_BOOL}
    narrow = [it.numpy for it in (left, right) if it.numpy and it.plain is int]
    if narrow and "int64" not in narrow:
        raise UnsupportedError(f"its {narrow[0]} arithmetic may wrap around; use int64")
    return {INT64}

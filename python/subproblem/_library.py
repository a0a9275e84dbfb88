"""The builtins and methods that the engine may be given, and the kinds of their results.

Whatever is not listed here is refused, as is anything with a side effect.
"""

from __future__ import annotations

import _ast as ast
import sys

from ._domain import Arguments
from ._errors import UnsupportedError
from ._kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    STR,
    Box,
    Builtin,
    Method,
    Routine,
    Scalar,
    boxes,
    check_comparable,
    check_numbers,
    check_printable,
    check_truth,
    has_numpy,
    iterated,
    refuse,
    scalars,
    within,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from ._domain import Domain
    from ._kinds import Kind, Kinds

    Rule: TypeAlias = Callable[[Domain, Arguments], Kinds]

RULES: dict[str, Rule] = {}

IS_SUM_COMPENSATED = sys.version_info >= (3, 12)


def rule(module: str, names: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update({f"{module}.{name}": function for name in names.split()})
        return function

    return register


def is_known(builtin: Builtin) -> bool:
    return f"{builtin.module}.{builtin.name}" in RULES


def call(domain: Domain, callees: Kinds, arguments: Arguments) -> Kinds:
    results: Kinds = set()
    for callee in callees:
        if isinstance(callee, Routine):
            results |= domain.enter(callee, arguments)
        elif isinstance(callee, Method):
            bound = Arguments(arguments.site, [{callee.receiver}, *arguments.positional])
            bound.keywords, bound.rest = arguments.keywords, arguments.rest
            results |= domain.enter(callee.routine, bound)
        elif isinstance(callee, Builtin):
            if not is_known(callee):
                raise UnsupportedError(f"it calls `{callee.name}`")
            results |= RULES[f"{callee.module}.{callee.name}"](domain, arguments)
        elif not isinstance(callee, Scalar):
            raise refuse("calls", callee)
    return results


def _apply(domain: Domain, function: Kinds, site: ast.AST, *operands: Kinds) -> Kinds:
    return call(domain, function, Arguments(site, operands))


def _order(domain: Domain, arguments: Arguments, items: Kinds) -> Kinds:
    """Check what the items are compared by, and return that."""
    key = arguments.keywords.get("key", {NONE})
    keys = _apply(domain, key, arguments.site, items) | (items if NONE in key else set())
    check_comparable(keys)
    return keys


def _gives(result: Scalar, takes_numpy: bool = True) -> Rule:
    def numeric(_: Domain, arguments: Arguments) -> Kinds:
        check_numbers(arguments.every(), "does arithmetic on")
        if not takes_numpy and has_numpy(arguments.every()):
            raise UnsupportedError("it passes a NumPy number to a function that treats it apart")
        return {result}

    return numeric


rule("builtins", "int ord")(_gives(INT))
rule("builtins", "chr bin hex oct")(_gives(STR, takes_numpy=False))
rule("math", "gcd lcm comb perm factorial isqrt floor ceil")(_gives(INT))
rule("math", "sqrt exp log log2 log10 pow fabs sin cos")(_gives(FLOAT))
rule("math", "isinf isnan isfinite")(_gives(BOOL))


@rule("builtins", "float")
def _float(domain: Domain, arguments: Arguments) -> Kinds:
    match arguments.site:
        case ast.Call(func=ast.Name("float"), args=[ast.Constant("inf" | "-inf" as text)]):
            return domain.constant(float(text))
    return _gives(FLOAT)(domain, arguments)


@rule("builtins", "round pow")
def _int_or_float(domain: Domain, arguments: Arguments) -> Kinds:
    return _gives(INT, takes_numpy=False)(domain, arguments) | {FLOAT}


@rule("builtins", "abs")
def _abs(domain: Domain, arguments: Arguments) -> Kinds:
    return domain.signed(arguments.site, arguments.at(0))


@rule("builtins", "divmod")
def _divmod(domain: Domain, arguments: Arguments) -> Kinds:
    part = domain.binary(arguments.site, ast.FloorDiv, arguments.at(0), arguments.at(1))
    return domain.fields(arguments.site, [part, part])


@rule("builtins", "bool")
def _bool(_: Domain, arguments: Arguments) -> Kinds:
    check_truth(arguments.every())
    return {BOOL}


@rule("builtins", "str repr format")
def _text(_: Domain, arguments: Arguments) -> Kinds:
    check_printable(arguments.every())
    return {STR}


@rule("builtins", "len")
def _len(_: Domain, arguments: Arguments) -> Kinds:
    iterated(arguments.every(), in_order=False)
    return {INT}


@rule("builtins", "range")
def _range(domain: Domain, arguments: Arguments) -> Kinds:
    check_indexes(arguments.every())
    return domain.box(arguments.site, "range", {INT})


def check_indexes(kinds: Kinds) -> None:
    check_numbers(kinds, "counts with")
    if any(it.numpy and it.plain is bool for it in scalars(kinds)):
        raise UnsupportedError("it counts with one of NumPy's booleans")


@rule("builtins", "min max")
def _extreme(domain: Domain, arguments: Arguments) -> Kinds:
    items = arguments.rest.union(*arguments.positional)
    if len(arguments.positional) == 1 and not arguments.rest:
        items = iterated(items)
    elif len(arguments.positional) < 2:
        items |= iterated(items)
    _order(domain, arguments, items)
    return items | arguments.keywords.get("default", set())


def _fold(domain: Domain, site: ast.AST, start: Kinds, step: Callable[[Kinds], Kinds]) -> Box:
    """The running values of a fold."""
    (running,) = boxes(domain.box((site, "fold"), "iterator", start))
    domain.add(running.items, step(set(running.items)))
    return running


def _total(domain: Domain, arguments: Arguments, operator: type[ast.operator], unit: int) -> Kinds:
    site, items = arguments.site, iterated(arguments.at(0))
    start = arguments.at(1, "start") or domain.constant(unit)
    running = _fold(domain, site, start, lambda it: domain.binary(site, operator, it, items))
    return set(running.items)


@rule("builtins", "sum")
def _sum(domain: Domain, arguments: Arguments) -> Kinds:
    total = _total(domain, arguments, ast.Add, 0)
    if IS_SUM_COMPENSATED and any(it.general is FLOAT for it in scalars(total)):
        start = arguments.at(1, "start")
        terms = iterated(arguments.at(0)) | start
        if has_numpy(terms) or BOOL in start or STR in start:
            raise UnsupportedError("it may `sum` floats with NumPy's, or from a `bool` or a `str`")
        domain.float_sums.setdefault(arguments.site, set()).update(terms)
    return total


@rule("math", "prod")
def _prod(domain: Domain, arguments: Arguments) -> Kinds:
    return _total(domain, arguments, ast.Mult, 1)


@rule("functools", "reduce")
def _reduce(domain: Domain, arguments: Arguments) -> Kinds:
    site, function, items = arguments.site, arguments.at(0), iterated(arguments.at(1))
    start = items | arguments.at(2, "initial")
    running = _fold(domain, site, start, lambda it: _apply(domain, function, site, it, items))
    return set(running.items)


@rule("itertools", "accumulate")
def _accumulate(domain: Domain, arguments: Arguments) -> Kinds:
    site, items = arguments.site, iterated(arguments.at(0))
    function = arguments.at(1, "func") or {NONE}

    def step(running: Kinds) -> Kinds:
        added = domain.binary(site, ast.Add, running, items) if NONE in function else set()
        return added | _apply(domain, function, site, running, items)

    return {_fold(domain, site, items | arguments.keywords.get("initial", set()), step)}


def _operator(operator: type[ast.operator]) -> Rule:
    return lambda domain, it: domain.binary(it.site, operator, it.at(0), it.at(1))


OPERATORS = {"add": ast.Add, "sub": ast.Sub, "mul": ast.Mult}
OPERATORS |= {"and_": ast.BitAnd, "or_": ast.BitOr, "xor": ast.BitXor}
RULES.update({f"operator.{name}": _operator(operator) for name, operator in OPERATORS.items()})


@rule("builtins", "any all")
def _quantifier(_: Domain, arguments: Arguments) -> Kinds:
    check_truth(iterated(arguments.at(0)))
    return {BOOL}


@rule("builtins", "sorted")
def _sorted(domain: Domain, arguments: Arguments) -> Kinds:
    # Members of a set differ, so sorting leaves no trace of its order, unless by a key.
    items = iterated(arguments.at(0), in_order="key" in arguments.keywords)
    if boxes(within(_order(domain, arguments, items)), "set"):
        raise UnsupportedError("it sorts sets, which have no total order")
    return domain.box(arguments.site, "list", items)


def _collector(form: str) -> Rule:
    return lambda domain, it: domain.box(it.site, form, iterated(it.every(), form != "set"))


rule("builtins", "list")(_collector("list"))
rule("builtins", "tuple")(_collector("tuple"))
rule("builtins", "set frozenset")(_collector("set"))
rule("builtins", "iter reversed")(_collector("iterator"))
rule("itertools", "chain")(_collector("iterator"))


@rule("builtins", "dict")
def _dict(domain: Domain, arguments: Arguments) -> Kinds:
    if arguments.keywords:
        raise UnsupportedError("it calls `dict` with keywords")
    dicts = boxes(arguments.at(0), "dict")
    parts = iterated(iterated(arguments.at(0).difference(dicts)))
    keys, values = parts.union(*(it.keys for it in dicts)), parts.union(*(it.items for it in dicts))
    return domain.box(arguments.site, "dict", values, keys)


@rule("collections", "Counter")
def _counter(domain: Domain, arguments: Arguments) -> Kinds:
    counts: Kinds = {INT}
    counts = counts.union(*(it.items for it in boxes(arguments.at(0), "dict")))
    if arguments.keywords:
        raise UnsupportedError("it calls `Counter` with keywords")
    return domain.box(arguments.site, "dict", counts, iterated(arguments.at(0)))


@rule("builtins", "next")
def _next(_: Domain, arguments: Arguments) -> Kinds:
    return iterated(arguments.at(0)) | arguments.at(1)


def _tuples(domain: Domain, arguments: Arguments, fields: list[Kinds]) -> Kinds:
    return domain.box(arguments.site, "iterator", domain.fields(arguments.site, fields))


@rule("builtins", "enumerate")
def _enumerate(domain: Domain, arguments: Arguments) -> Kinds:
    check_indexes(arguments.at(1, "start"))
    return _tuples(domain, arguments, [{INT}, iterated(arguments.at(0, "iterable"))])


@rule("itertools", "pairwise")
def _pairwise(domain: Domain, arguments: Arguments) -> Kinds:
    return _tuples(domain, arguments, [iterated(arguments.at(0))] * 2)


@rule("builtins", "zip")
@rule("itertools", "product")
def _zip(domain: Domain, arguments: Arguments) -> Kinds:
    if arguments.rest or "repeat" in arguments.keywords:
        return _selections(domain, arguments)
    return _tuples(domain, arguments, [iterated(kinds) for kinds in arguments.positional])


@rule("itertools", "combinations combinations_with_replacement permutations")
def _selections(domain: Domain, arguments: Arguments) -> Kinds:
    selection = domain.box(arguments.site, "tuple", iterated(arguments.every()))
    return domain.box(arguments.site, "iterator", selection)


@rule("itertools", "count")
def _count(domain: Domain, arguments: Arguments) -> Kinds:
    numbers = _gives(INT, takes_numpy=False)(domain, arguments) | arguments.every()
    return domain.box(arguments.site, "iterator", {it.general for it in scalars(numbers)})


@rule("builtins", "map")
def _map(domain: Domain, arguments: Arguments) -> Kinds:
    each = Arguments(arguments.site, [iterated(kinds) for kinds in arguments.positional[1:]])
    each.rest = iterated(arguments.rest)
    return domain.box((arguments.site, "map"), "iterator", call(domain, arguments.at(0), each))


@rule("builtins", "filter")
def _filter(domain: Domain, arguments: Arguments) -> Kinds:
    items, test = iterated(arguments.at(1)), arguments.at(0)
    check_truth(_apply(domain, test, arguments.site, items) | (items if NONE in test else set()))
    return domain.box(arguments.site, "iterator", items)


@rule("bisect", "bisect_left bisect_right")
def _bisect(domain: Domain, arguments: Arguments) -> Kinds:
    keys = _order(domain, arguments, iterated(arguments.at(0, "a")))
    check_comparable(keys | arguments.at(1, "x"))
    return {INT}


TEXT_METHODS = {
    INT: "count find rfind index rindex",
    BOOL: "startswith endswith isdigit isalpha isalnum islower isupper isspace",
    STR: "lower upper strip lstrip rstrip replace removeprefix removesuffix zfill join",
}


def call_method(domain: Domain, receiver: Kind, name: str, arguments: Arguments) -> Kinds:
    """Call a method of a string, a number or a container."""
    if receiver is NONE:
        return set()
    result = None
    if receiver is STR:
        result = _text_method(domain, name, arguments)
    elif isinstance(receiver, Scalar):
        result = {INT} if name in ("bit_count", "bit_length") and not receiver.numpy else None
    elif isinstance(receiver, Box) and receiver.form in ("list", "tuple", "set"):
        result = _sequence_method(domain, receiver, name, arguments)
    elif isinstance(receiver, Box) and receiver.form == "dict":
        result = _dict_method(domain, receiver, name, arguments)
    if result is None:
        raise refuse(f"calls `{name}` of", receiver)
    return result


def _text_method(domain: Domain, name: str, arguments: Arguments) -> Kinds | None:
    check_comparable(iterated(arguments.every()) if name == "join" else arguments.every())
    if name == "split":
        return domain.box(arguments.site, "list", {STR})
    return {kind for kind, names in TEXT_METHODS.items() if name in names.split()} or None


def _sequence_method(domain: Domain, box: Box, name: str, arguments: Arguments) -> Kinds | None:
    given = arguments.every()
    match box.form, name:
        case "list" | "tuple", "count" | "index":
            check_comparable(box.items | given)
            return {INT}
        case "list" | "set", "copy":
            return domain.box(arguments.site, box.form, set(box.items))
        case ("list", "append" | "insert") | ("set", "add"):
            domain.change({box}, arguments.at(name == "insert"))
        case ("list", "extend") | ("set", "update"):
            domain.change({box}, iterated(given, in_order=box.form == "list"))
        case "list", "pop":
            domain.change({box}, set())
            return set(box.items)
        case "list" | "set", "remove" | "discard" | "clear" | "reverse" | "sort":
            domain.change({box}, set())
            _order(domain, arguments, box.items | arguments.at(0))
        case _:
            return None
    return {NONE}


def _dict_method(domain: Domain, box: Box, name: str, arguments: Arguments) -> Kinds | None:
    site = arguments.site
    match name:
        case "keys" | "values":
            return domain.box(site, "view", set(box.keys if name == "keys" else box.items))
        case "items":
            return domain.box(site, "view", domain.fields(site, [box.keys, box.items]))
        case "copy":
            return domain.box(site, "dict", set(box.items), set(box.keys))
        case "get" | "pop" | "setdefault":
            check_comparable(arguments.at(0), "hashes")
            default = arguments.at(1) or {NONE}
            if name != "get":
                domain.change({box}, default, arguments.at(0))
            return box.items | default
    return None

"""Finds the syntax tree of a function, and proves that it is the code that Python runs.

Its nodes are those of the built-in `_ast`, since `ast` takes a fifth of a hand-over's time to import.
"""

from __future__ import annotations

import __future__

import _ast as ast
import functools
import os
import sys
import warnings
from types import CodeType, FunctionType

from ._errors import UnsupportedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

FUTURE_FLAGS = __future__.annotations.compiler_flag

# The fields of a node that the engine ignores.
ANNOTATIONS = "annotation", "returns", "type_params"

# How many of a notebook's latest cells are searched for the body of a magic.
RECENT_CELLS = 200


class Definition:
    """What is known of a function from its code alone. Its tree is never changed."""

    def __init__(self, code: CodeType, node: ast.FunctionDef, text: str) -> None:
        self.node = node
        self.as_typed = _as_typed(node, text) if node.name == code.co_name else None
        """Its lines from `def` on, if they can be moved to the margin."""
        self.filename = code.co_filename
        self.bound = {name for inner in _nested(code) for name in inner.co_varnames}
        """The names that it, or a scope inside it, binds."""
        self.bound.update(name for inner in _nested(code) for name in inner.co_cellvars)
        self.free = {*code.co_freevars, *_globals_read(code, self.bound)}
        """The names that it takes from outside."""
        scopes = code.co_qualname.split(".")
        classes = [name for name, after in zip(scopes, scopes[1:]) if "<" not in name + after[:2]]
        self._class = classes[-1].lstrip("_") if classes else ""
        self.nodes = walk(node)
        self.catches = any(type(it) in (ast.Try, ast.TryStar) for it in self.nodes)
        self.reads: dict[str, int] = {}
        """The names from outside that the engine needs, each with a line that uses it."""
        self.attributes: set[str] = set()
        self.paths: set[tuple[str, str]] = set()
        """Each attribute that is read from a name or from another attribute, after that one."""
        self.calls = 0
        """The places where it calls itself."""
        for statement in node.body:
            self._survey(statement)

    def _survey(self, node: ast.AST) -> None:
        """What is raised is skipped, since Python itself runs a call that raises."""
        match node:
            case ast.Raise() if not self.catches:
                return
            case ast.Assert(test) if not self.catches:
                return self._survey(test)
            case ast.Name(name) if self.mangle(name) in self.free:
                self.reads.setdefault(self.mangle(name), node.lineno)
            case ast.Attribute(owner, name):
                self.attributes.add(self.mangle(name))
                holder = getattr(owner, "id", None) or getattr(owner, "attr", "")
                self.paths.add((self.mangle(holder), self.mangle(name)))
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name == self.node.name:
                self.calls += 1
        for field in node._fields:
            children = getattr(node, field, None) if field not in ANNOTATIONS else None
            for child in children if type(children) is list else [children]:
                if isinstance(child, ast.AST):
                    self._survey(child)

    def is_outer(self, names: list[str]) -> bool:
        """Whether a `global` or `nonlocal` statement names a variable from outside."""
        return any(self.mangle(name) in self.free for name in names)

    def mangle(self, name: str) -> str:
        """The name as Python spells it inside a class."""
        is_private = self._class and name.startswith("__") and not name.endswith("__")
        return f"_{self._class}{name}" if is_private else name


def definition_of(function: FunctionType) -> Definition:
    code = function.__code__
    if not os.path.isfile(code.co_filename):
        import linecache

        linecache.lazycache(code.co_filename, function.__globals__)
    found = _find(code, code.co_filename)
    if isinstance(found, str):
        reason = f"the source of `{code.co_name}` {found}"
        raise UnsupportedError(reason, code.co_filename, code.co_firstlineno)
    return found


@functools.lru_cache(maxsize=1024)
def _find(code: CodeType, filename: str) -> Definition | str:
    """The definition, or what is wrong with the source."""
    found = _statement_of(code)
    if found is None:
        return "is not the code that is running" if any(_texts(filename)) else "can't be found"
    statement, text = found
    node = _node_at(statement, code)
    if isinstance(node, ast.AsyncFunctionDef):
        return "is asynchronous"
    return Definition(code, node, text) if node else "can't be told from another on its line"


def _statement_of(code: CodeType) -> tuple[ast.stmt, str] | None:
    """The top-level statement that compiles to something with this code in it, and its file."""
    for text in _texts(code.co_filename):
        if statement := _match(code, _parse(text)):
            return statement, text
    return None


def _texts(filename: str) -> Iterator[str]:
    """The file, and then what `linecache` has, which is slow to import.

    That knows notebooks' cells, archives and other encodings.
    """
    if os.path.isfile(filename) and os.access(filename, os.R_OK):
        with open(filename, encoding="utf-8", errors="replace") as file:
            text = file.read()
        yield text
    import linecache

    yield "".join(linecache.getlines(filename))
    yield from _bodies_of_magics()


def _bodies_of_magics() -> Iterator[str]:
    """A cell magic, such as `%%time`, compiles the rest of its cell and keeps no source for it."""
    shell: Any = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    cells = getattr(getattr(shell, "history_manager", None), "input_hist_raw", [])
    for cell in reversed(cells[-RECENT_CELLS:]):
        if cell.lstrip().startswith("%%"):
            yield shell.transform_cell(cell.lstrip().partition("\n")[2])


def _match(code: CodeType, module: ast.Module) -> ast.stmt | None:
    for statement in module.body:
        if _first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0):
            # A notebook compiles each statement of a cell alone, which may give other instructions.
            units = ast.Module([statement], []), module
            if any(code in _nested(unit) for unit in _compiled(units, code)):
                return statement
    return None


@functools.lru_cache(maxsize=8)
def _parse(text: str) -> ast.Module:
    # Python gave any warnings when it first read the text.
    with warnings.catch_warnings(action="ignore"):
        try:
            return parse(text)
        except (SyntaxError, ValueError):
            return ast.Module([], [])


def _compiled(units: tuple[ast.Module, ...], like: CodeType) -> Iterator[CodeType]:
    flags = like.co_flags & FUTURE_FLAGS | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for unit in units:
        with warnings.catch_warnings(action="ignore"):
            try:
                code = compile(unit, like.co_filename, "exec", flags, dont_inherit=True)
            except SyntaxError:
                continue
        yield code


def _first_line(node: ast.stmt | ast.Lambda) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno


def _node_at(statement: ast.stmt, code: CodeType) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    nodes = [
        node
        for node in walk(statement)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
        and _first_line(node) == code.co_firstlineno
        and getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(nodes) != 1:
        return None
    if not isinstance(nodes[0], ast.Lambda):
        return nodes[0]
    named = parse("def function(): pass").body[0]
    assert isinstance(named, ast.FunctionDef)
    named.args, named.lineno = nodes[0].args, nodes[0].lineno
    named.body = [ast.Return(nodes[0].body, lineno=nodes[0].body.lineno)]
    return named


def _as_typed(node: ast.FunctionDef, text: str) -> list[str] | None:
    lines, margin = text.split("\n")[node.lineno - 1 : node.end_lineno], " " * node.col_offset
    is_spaced = "\r" not in text and not any("\t" in line or "\f" in line for line in lines)
    if not is_spaced or not all(line.startswith(margin) or not line.strip() for line in lines):
        return None
    nodes = walk(node)
    # Moving would change a string that spans lines, and f-strings have had new syntax since 3.11.
    unused = [it.value for it in nodes if type(it) is ast.Expr]
    for it in nodes:
        is_long = type(it) is ast.Constant and it.lineno != it.end_lineno and it not in unused
        if is_long or type(it) is ast.JoinedStr:
            return None
    return [line[len(margin) :] for line in lines]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _globals_read(code: CodeType, bound: set[str]) -> set[str]:
    """With them may come names of attributes, but none that is also a local's."""
    names = {name for inner in _nested(code) for name in inner.co_names}
    if names.isdisjoint(bound):
        return names
    import dis

    instructions = (it for inner in _nested(code) for it in dis.get_instructions(inner))
    return {it.argval for it in instructions if it.opname.endswith("_GLOBAL")}


def parse(text: str) -> ast.Module:
    tree = compile(text, "<unknown>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, ast.Module)
    return tree


def with_fields(node: ast.AST, **fields: Any) -> Any:
    """A node with other fields, which is the node itself if they are the same."""
    if all(getattr(node, name) == value for name, value in fields.items()):
        return node
    return type(node)(**vars(node) | fields)


def walk(tree: ast.AST) -> list[ast.AST]:
    """All the nodes, a level at a time."""
    nodes = [tree]
    for node in nodes:
        for value in vars(node).values():
            if isinstance(value, ast.AST):
                nodes.append(value)
            elif type(value) is list:
                nodes += [item for item in value if isinstance(item, ast.AST)]
    return nodes

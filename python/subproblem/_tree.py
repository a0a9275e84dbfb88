"""What the package needs of `ast`, which takes a fifth of a hand-over's time to import.

The classes of the nodes are those of the built-in `_ast`.
"""

from __future__ import annotations

import _ast as ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse(text: str) -> ast.Module:
    tree = compile(text, "<unknown>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, ast.Module)
    return tree


def unparse(tree: ast.AST) -> str:
    from ast import unparse

    return unparse(tree)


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

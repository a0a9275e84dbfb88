"""The engine gets the function that Python runs, however its file was typed or saved."""

import runpy
import sys
import zipfile

import pytest
from support import agrees

from subproblem import cache

SOURCE = '''\
from subproblem import cache


def solve():
    @cache(strict=True)
    def size(n: int, unit="é") -> int:
        """Counts the letters
        of a word that grows."""
        # ünï
        if n == 0:
            return len(unit) + ord(unit)
        return size(n - 1) + \\
            2

    return size(30)
'''

FORMS = {
    "plain": SOURCE.encode(),
    "crlf": SOURCE.replace("\n", "\r\n").encode(),
    "cr": SOURCE.replace("\n", "\r").encode(),
    "byte-order mark": SOURCE.encode("utf-8-sig"),
    "latin-1": f"# coding: latin-1\n{SOURCE}".encode("latin-1"),
    "tabs": SOURCE.replace("    ", "\t").encode(),
    "form feed": SOURCE.replace("        if", "    \f        if").encode(),
    "comment at the margin": SOURCE.replace("        #", "#").encode(),
    "no last line end": SOURCE.strip().encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_saved(form, tmp_path):
    path = tmp_path / "word.py"
    path.write_bytes(FORMS[form])
    assert runpy.run_path(str(path))["solve"]() == 294


def test_a_module_in_an_archive(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("zipped_word.py", SOURCE)
    monkeypatch.syspath_prepend(tmp_path / "all.zip")
    try:
        assert __import__("zipped_word").solve() == 294
    finally:
        sys.modules.pop("zipped_word", None)


@agrees
def test_a_string_that_spans_lines_keeps_its_spaces(cache):
    @cache
    def width(n):
        rule = """a
            b"""
        return len(rule) + width(n - 1) if n else 0

    return width(3)


@agrees
def test_any_annotation(cache):
    class Anything:
        def __class_getitem__(cls, _):
            return cls

    @cache
    def total(n: Anything[..., 1:2, 3j], *rest: Anything[b"\xff"]) -> "int | None":
        here: Anything[...] = n
        return here + total(n - 1) if n else 0

    return total(9)


@agrees
def test_defaults_are_the_functions_and_not_the_texts(cache):
    def step(n, by=1, *, times=1.0):
        return n + by * times

    step.__defaults__, step.__kwdefaults__ = (True,), {"times": 1}

    @cache
    def total(n, start=-2):
        return step(total(n - 1)) if n else start

    return total(9)


def test_the_page_shows_the_source_as_typed():
    @cache
    def ways(steps: int) -> int:
        # One stair, or two.
        return 1 if steps < 2 else ways(steps - 1) + ways(steps - 2)

    assert "# One stair, or two." in ways.explain(4).html


def test_a_reason_has_its_line_in_the_file():
    @cache(strategy="memo")
    def width(n):
        if n == 0:
            return 0
        return len("%d" % n) + width(n - 1)

    assert width(12) == 15
    assert (
        f"test_source.py:{width.__wrapped__.__code__.co_firstlineno + 4})" in width.report().reason
    )

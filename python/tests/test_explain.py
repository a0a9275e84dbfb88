"""Explanations and solutions."""

import html
import json

import pytest
from support import run_script

from subproblem import Step, UnsupportedError, cache

COINS = [1, 3, 4]


@cache
def fewest(amount):
    if amount == 0:
        return 0
    return 1 + min(fewest(amount - coin) for coin in COINS if coin <= amount)


def test_nothing_is_said_of_the_imports_that_the_engine_is_given():
    @cache
    def halves(n):
        return 1 + halves(n // 2) if n else 0

    assert "warning" not in halves.explain(9).text


def test_an_explanation_is_text_json_and_a_page():
    explanation = fewest.explain(6)
    assert explanation.value == 2
    line = fewest.__wrapped__.__code__.co_firstlineno
    assert f"test_explain.py:{line + 1}" in repr(explanation)
    assert f"line {line + 4}" in explanation.text
    (function,) = json.loads(explanation.json)["functions"]
    assert (function["pattern"], function["states"]) == ("minimize", 7)
    assert "<svg" in explanation.html
    assert "test_explain.py" in explanation.html
    assert html.escape(explanation.html) in explanation._repr_html_()
    assert fewest.cache_info().currsize == 0


def test_solutions_are_the_choices():
    steps = [Step("fewest", (6,), 2), Step("fewest", (3,), 1), Step("fewest", (0,), 0)]
    assert fewest.solutions(6) == [steps]
    assert [way[1].args for way in fewest.solutions(amount=7, limit=5)] == [(4,), (3,)]
    with pytest.raises(ValueError, match="limit"):
        fewest.solutions(6, limit=0)


def test_choices_are_named_ranked_counted_and_drawn():
    (way,) = fewest.solutions(6)
    assert [step.choice for step in way] == [{"coin": 3}, {"coin": 3}, {}]
    assert [way[0].value for way in fewest.best(6, limit=5)] == [2, 3, 3, 3, 4]
    assert fewest.count(7) == 2
    drawn = fewest.sample(7, limit=40, seed=1)
    assert {way[0].choice["coin"] for way in drawn} == {3, 4}
    assert drawn == fewest.sample(7, limit=40, seed=1) != fewest.sample(7, limit=40, seed=2)
    with pytest.raises(ValueError, match="seed"):
        fewest.sample(7, seed=-1)


def test_a_count_is_exact_at_any_size_and_has_no_best():
    @cache
    def paths(rows, columns):
        return 1 if rows * columns == 0 else paths(rows - 1, columns) + paths(rows, columns - 1)

    assert paths.count(50, 50) == 100891344545564193334812497256
    with pytest.raises(UnsupportedError, match="no max or min"):
        paths.best(2, 2)


def test_a_yes_has_no_count_and_a_no_has_zero():
    @cache
    def payable(amount):
        return amount == 0 or any(payable(amount - coin) for coin in (3, 5) if coin <= amount)

    with pytest.raises(UnsupportedError, match="answers yes or no"):
        payable.count(8)
    assert payable.count(7) == 0


def test_a_list_argument_and_a_method():
    class Street:
        @cache
        def rob(self, houses, i):
            if i >= len(houses):
                return 0
            return max(self.rob(houses, i + 1), houses[i] + self.rob(houses, i + 2))

    street = Street()
    (way,) = Street.rob.solutions(street, [2, 7, 9, 3, 1], 0)
    assert [(step.args[-1], step.value) for step in way] == [(0, 12), (2, 10), (4, 1), (6, 0)]
    with pytest.raises(TypeError, match="instance first"):
        street.rob.explain([2, 7], 0)


def test_failures_are_pythons_own_or_say_why():
    with pytest.raises(ValueError, match="empty"):
        fewest.explain(-1)
    with pytest.raises(UnsupportedError, match="print"):
        cache(lambda n: print(n)).explain(1)


def test_a_notebook_cell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    script = '''
        from IPython.core.interactiveshell import InteractiveShell

        shell = InteractiveShell.instance()
        shell.run_cell("""
        import math
        from subproblem import cache

        @cache(strict=True)
        def roots(n):
            return math.isqrt(n) + roots(n - 1) if n else 0
        """).raise_error()
        shell.run_cell("total, page = roots(9999), roots.explain(3)").raise_error()
        shown, _ = shell.display_formatter.format(shell.user_ns["page"])
        print(shell.user_ns["total"], shown["text/html"].split()[0])
    '''
    assert run_script(tmp_path, script) == "661650 <iframe"

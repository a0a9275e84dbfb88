"""The benchmarks and the engine's own test programs, with only `cache` changed, and the manual's examples."""

import doctest
import functools
import json
import math
import re
import runpy
import sys
from pathlib import Path

import pytest
from support import run_script

import subproblem
from subproblem import classics

ROOT = Path(__file__).parents[2]
BENCH = ROOT / "bench"
sys.path += [str(BENCH), str(ROOT / "scripts")]

import confirm_histories  # noqa: E402
import confirm_programs  # noqa: E402
import inputs  # noqa: E402

SOURCES = [it for it in sorted(BENCH.glob("workloads/*/*.py")) if "@cache" in it.read_text()]
PROGRAMS = [
    path
    for folder in confirm_programs.FOLDERS
    for path in sorted((ROOT / folder).rglob("*.py"))
    if "@cache" in (text := path.read_text()) and confirm_programs.SKIP not in text
]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the answers are those of 3.11")
@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda it: f"{it.parent.name}/{it.stem}")
def test_a_program_keeps_its_answers(path, monkeypatch):
    if "cache_info" in path.read_text():
        pytest.skip("the engine counts otherwise")
    if marked := re.search("# package: skip, (.*)", path.read_text()):
        pytest.skip(marked[1])
    monkeypatch.setattr(functools, "cache", subproblem.cache(strategy="table"))
    assert confirm_programs.confirm(path)


@pytest.mark.parametrize("source", SOURCES, ids=lambda it: f"{it.parent.name}/{it.stem}")
def test_a_workload_runs_on_the_engine(source, tmp_path, monkeypatch):
    workload = source.parent.name
    arguments = json.loads(inputs.write(workload, inputs.Size.small, tmp_path).read_text())
    expected = json.loads((BENCH / "expected.json").read_text())[workload]["small"]
    functions = []

    def cache(function):
        functions.append(subproblem.cache(function))
        return functions[-1]

    with monkeypatch.context() as patch:
        patch.setattr(functools, "cache", cache)
        solve = runpy.run_path(str(source))["solve"]
    answer = solve(**arguments)
    assert "python" not in {function.report().strategy for function in functions}
    assert type(answer) is type(expected)
    assert answer == expected or type(answer) is float and math.isclose(answer, expected)


@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
def test_random_histories_keep_their_answers():
    for seed in range(150):
        source, answers = confirm_histories.in_package(seed)
        assert answers == confirm_histories.in_cpython(source), seed


def test_handing_over_spares_the_slow_imports(tmp_path):
    script = """
        import sys

        before = set(sys.modules)
        from subproblem import cache

        @cache
        def total(n):
            return n + total(n - 1) if n else 0

        slow = {"ast", "copy", "dis", "inspect", "tokenize", "typing", "weakref"}
        print(total(1000), total.report().strategy != "python", slow & set(sys.modules) - before)
    """
    assert run_script(tmp_path, script) == "500500 True set()"


@pytest.mark.parametrize("module", [subproblem, classics])
def test_a_docstring(module):
    assert doctest.testmod(module).failed == 0


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/python.md", "docs/numerical.md", "docs/tables.md", "docs/worked-uses.md"],
)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (results.failed, results.attempted > 0) == (0, True)

"""Stacks, address space and notebooks: what only shows in a process of its own."""

import sys

import pytest
from support import run_script

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it sets Linux's limits")


@on_linux
def test_many_engines_under_a_cap_on_address_space(tmp_path):
    script = """
        import resource, warnings
        resource.setrlimit(resource.RLIMIT_AS, (1_000_000 << 10, 1_000_000 << 10))
        from subproblem import cache

        def solve(k):
            @cache
            def f(i):
                return k if i < 2 else (f(i - 1) + f(i - 2)) % 1000003
            return f(20000), f

        print([solve(k) for k in range(12)][-1][0])

        warnings.simplefilter("ignore")
        seen = []
        @cache
        def endless(n):
            seen.append(0)
            return endless(n + 1)
        try:
            endless(0)
        except MemoryError:
            print("stopped")
    """
    assert run_script(tmp_path, script).split() == ["726165", "stopped"]


@on_linux
@pytest.mark.skipif(sys.version_info >= (3, 14), reason="CPython itself guards the stack's end")
def test_a_greenlet_switches_from_deep_in_a_recursion(tmp_path):
    script = """
        import greenlet, warnings
        from subproblem import cache
        warnings.simplefilter("ignore")

        @cache
        def depth(n):
            if n == 0:
                main.switch()
            return 1 + depth(n - 1) if n else 0

        def run():
            print(depth(10_000))
            try:
                depth(-1)
            except RecursionError as error:
                print("greenlet" in str(error))

        main, other = greenlet.getcurrent(), greenlet.greenlet(run)
        other.switch()
        other.switch()
    """
    assert run_script(tmp_path, script).split() == ["10000", "True"]


@pytest.mark.parametrize("at", [0, 1500, 2990])
def test_a_runaway_helper_still_meets_pythons_limit(tmp_path, at):
    script = f"""
        import functools, warnings
        from subproblem import cache
        warnings.simplefilter("ignore")

        @functools.cache
        def runaway(k):
            return runaway(k + 1)

        @cache
        def depth(n):
            below = depth(n - 1) if n else 0
            return runaway(0) if n == {at} else below

        try:
            depth(3000)
        except RecursionError:
            print("caught")
    """
    assert run_script(tmp_path, script) == "caught"


@on_linux
def test_hand_overs_leave_no_memory_behind(tmp_path):
    script = """
        import gc, mmap
        from subproblem import cache

        @cache(strategy="memo")
        def f(i):
            return 1 if i < 2 else (f(i - 1) + f(i - 2)) % 1000003

        def resident_after(rounds):
            for _ in range(rounds):
                f(50), f.cache_clear()
            gc.collect()
            return int(open("/proc/self/statm").read().split()[1]) * mmap.PAGESIZE

        before = resident_after(100)
        print((resident_after(400) - before) // 400)
    """
    assert int(run_script(tmp_path, script)) < 4096


def test_a_timed_cell_reaches_the_engine(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    script = '''
        from IPython.core.interactiveshell import InteractiveShell

        shell = InteractiveShell.instance()
        shell.run_cell("""%%time

        from subproblem import cache
        @cache(strict=True)
        def f(n):
            return 1 if n < 2 else (f(n - 1) + f(n - 2)) % 1009
        print(f(1000) > 0, f.report().strategy != "python")
        """, store_history=True).raise_error()
    '''
    assert run_script(tmp_path, script).startswith("True True")

"""Threads, signals and other processes."""

import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from math import comb

import pytest
from support import run_script

from subproblem import _handover, cache

MODULUS = 1_000_000_007
SIZES = [300, 301, 500, 40, 700, 650, 5, 900]
EXPECTED = [comb(2 * n, n) % MODULUS for n in SIZES]


@cache
def paths(rows, cols):
    return (paths(rows - 1, cols) + paths(rows, cols - 1)) % MODULUS if rows and cols else 1


def test_threads_share_a_function():
    for _ in range(3):
        paths.cache_clear()
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(paths, SIZES, SIZES)) == EXPECTED


def test_another_thread_may_hand_over_while_earlier_entries_are_checked(monkeypatch):
    review = _handover._meet_debts

    def review_then_yield(*arguments):
        monkeypatch.undo()
        vouched = review(*arguments)
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(paths, 700, 700).result() == comb(1400, 700) % MODULUS
        return vouched

    paths.cache_clear()
    monkeypatch.setattr(_handover, "_meet_debts", review_then_yield)
    assert paths(300, 300) == comb(600, 300) % MODULUS


def test_another_threads_entries_outlive_a_hand_over(monkeypatch):
    class Grid:
        def __init__(self):
            self.step = 1

        @cache
        def far(self, rows, cols):
            if not rows or not cols:
                return 0
            return self.step + max(self.far(rows - 1, cols), self.far(rows, cols - 1))

    small, hand_over = Grid(), _handover.try_engine

    def yield_then_hand_over(*arguments):
        monkeypatch.undo()
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(small.far, 2, 2).result() == 3
        return hand_over(*arguments)

    monkeypatch.setattr(_handover, "try_engine", yield_then_hand_over)
    assert Grid().far(200, 200) == 399
    assert Grid.far.report().strategy != "python"
    small.step = 2
    assert small.far(2, 2) == 3


@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
def test_a_thread_may_clear_while_others_call():
    done = threading.Event()

    def clear():
        for _ in range(10):
            done.wait(0.02)
            paths.cache_clear()

    with ThreadPoolExecutor(4) as pool:
        clearing = pool.submit(clear)
        try:
            assert list(pool.map(paths, SIZES, SIZES)) == EXPECTED
        finally:
            done.set()
        clearing.result()


def test_it_pickles_by_name():
    assert pickle.loads(pickle.dumps(paths)) is paths


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_multiprocessing(method):
    paths.cache_clear()
    assert paths(400, 400) == comb(800, 400) % MODULUS
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.starmap_async(paths, zip(SIZES, SIZES)).get(timeout=200) == EXPECTED


def test_dask():
    import dask

    tasks = [dask.delayed(paths)(n, n) for n in SIZES]
    for scheduler in "threads", "processes":
        assert list(dask.compute(*tasks, scheduler=scheduler, num_workers=2)) == EXPECTED


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize("call", ["endless(5)", "classics.knight_probability(9000, 9000, 1, 1)"])
def test_a_long_run_lets_go_of_the_gil_and_stops_on_ctrl_c(tmp_path, call):
    script = f"""
        import os, signal, threading
        from subproblem import cache, classics

        @cache(strict=True)
        def endless(n):
            total = 0
            while n == 5:
                total = (total * 3 + 1) % 1001
            return n + total

        signal.signal(signal.SIGINT, signal.default_int_handler)
        endless(1)
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            print("stopped", endless(2))
    """
    assert run_script(tmp_path, script) == "stopped 2"


@pytest.mark.skipif(sys.platform == "win32", reason="it needs an interval timer")
def test_the_memory_limit_leaves_out_what_python_takes_meanwhile(tmp_path):
    script = """
        import signal
        from subproblem import cache

        LIMIT = 32 << 20
        ballast = []

        @cache(strict=True, strategy="memo", memory_limit=LIMIT)
        def slow(n):
            total = slow(n - 1) if n else 0
            for k in range(100_000):
                total = (total * 31 + k) % 1_000_003
            return total

        def take(*_):
            if len(ballast) < 4:
                ballast.append(b"x" * LIMIT)

        slow(0)
        signal.signal(signal.SIGALRM, take)
        signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
        slow(1500)
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(slow.report().strategy)
    """
    assert run_script(tmp_path, script) == "memo"

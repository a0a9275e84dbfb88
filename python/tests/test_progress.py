"""What a long call says while it runs, and afterwards."""

import io
import sys
import warnings

import pytest
import subproblem


def endless(progress):
    @subproblem.cache(progress=progress, threads=1)
    def grid(i, j):
        if i == 0 or j == 0:
            return 0.5
        return max(grid(i - 1, j) * 0.9, grid(i, j - 1) + 0.1)

    return lambda: grid(10**6, 10**5)


def test_a_callback_is_told_and_may_stop_the_call():
    reports = []

    def note(progress):
        reports.append(progress)
        if len(reports) >= 3 and progress.states > reports[0].states:
            raise ValueError("enough")

    with pytest.raises(ValueError, match="enough"):
        endless(note)()
    assert isinstance(reports[0], subproblem.Progress)
    assert 0 < reports[0].seconds < reports[1].seconds
    with pytest.raises(ValueError, match="progress must be"):
        subproblem.cache(progress="yes")


def test_a_terminal_gets_a_line_which_is_then_removed(monkeypatch):
    import _thread

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def flush(self):
            if self.getvalue().endswith("MiB") and self.getvalue().count("\r") == 1:
                _thread.interrupt_main()

    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(KeyboardInterrupt):
        endless(True)()
    _, line, *_, blank, rest = sys.stderr.getvalue().split("\r")
    assert line.startswith("subproblem: ") and " states, " in line
    assert (blank.strip(), rest) == ("", "") and len(blank) >= len(line)


def test_a_large_run_with_no_table_is_told_of_once():
    def solve(n, **options):
        @subproblem.cache(**options)
        def hop(i):
            best = 0
            for j in range(i):
                best = max(best, hop(hop(j) % i) + 1)
            return best

        return hop(n)

    with warnings.catch_warnings(record=True, action="always") as caught:
        assert solve(900) == 900
        assert solve(9000, strategy="memo") == 9000
        assert not caught
        assert solve(9000) == solve(9000) == 9000
    (warning,) = caught
    assert warning.category is subproblem.FallbackWarning
    assert "`hop` has no table: a table can't hold a call" in str(warning.message)
    assert (warning.filename, warning.lineno) == (__file__, solve.__code__.co_firstlineno + 5)

"""The command that the wheel brings."""

import shutil
import signal
import subprocess
import sys
import sysconfig
from subprocess import PIPE

import pytest

import subproblem

PATHS = "def paths(r, c):\n    return paths(r - 1, c) + paths(r, c - 1) if r and c else 1\n"

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and pipes of POSIX")


@pytest.fixture(params=["script", "module"])
def start(request, tmp_path):
    """Starts the command in a folder whose `größe.py` has the given source."""
    command = [sys.executable, "-m", "subproblem"]
    if request.param == "script":
        command = [shutil.which("subproblem", path=sysconfig.get_path("scripts"))]
        assert command[0], "install the package, and not only its library"

    def start(source, *words):
        (tmp_path / "größe.py").write_text(source)
        streams = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
        return subprocess.Popen([*command, *words], cwd=tmp_path, encoding="utf-8", **streams)

    return start


def finish(process, typed=""):
    output, errors = process.communicate(typed, timeout=300)
    return process.returncode, output, errors


def test_it_answers(start):
    assert finish(start(PATHS, "run", "größe.py", "paths(17, 17)")) == (0, "2333606220\n", "")
    assert finish(start("print(input(), end='')", "run", "größe.py"), "é\n") == (0, "é", "")


def test_it_knows_its_name_and_version(start):
    assert finish(start("", "--version"))[1] == f"subproblem {subproblem.__version__}\n"
    assert "Usage: subproblem <COMMAND>" in finish(start("", "--help"))[1]


@pytest.mark.parametrize(
    ("source", "options", "status", "message"),
    [
        ("1 // 0", [], 1, "ZeroDivisionError"),
        ("", ["--unknown"], 2, "--unknown"),
        ("while True: pass", ["--time-limit", "0.1"], 3, "time limit"),
        ("def f(n): return f(n + 1)\nf(0)", ["--memory-limit", "64M"], 3, "memory limit"),
    ],
)
def test_a_failure_has_its_status(start, source, options, status, message):
    actual, _, errors = finish(start(source, "run", "größe.py", *options))
    assert actual == status
    assert message in errors and "Traceback" not in errors


@on_posix
@pytest.mark.parametrize("waiting", ["while True: pass", "input()"])
def test_ctrl_c_stops_a_run(start, waiting):
    with start(f"print('ready', flush=True)\n{waiting}", "run", "größe.py") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        # In a run's first milliseconds the signal has no handler. A shell shows 130 either way.
        assert process.wait(timeout=300) in (130, -signal.SIGINT)
        assert "Traceback" not in process.stderr.read()


@on_posix
def test_ctrl_c_stops_the_wait_for_a_source(start):
    with start("", "run", "-") as process:
        # This is more than a pipe holds, so the command is reading by the time it is written.
        process.stdin.write("#" * 500_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=300) == -signal.SIGINT


@on_posix
def test_a_reader_may_want_no_more(start):
    with start("while True: print(1)", "run", "größe.py") as process:
        process.stdout.close()
        assert (process.wait(timeout=300), process.stderr.read()) == (0, "")

import json
import os
import shlex
import shutil
import signal
import subprocess

import pytest

from symreg.api import COMMANDS
from tests.command import ROOT, SYMREG, run

TABLE = "x,y\n1,3\n2,7\n3,5\n4,11\n5,14\n"  # by hand, b1 = 26/10


def slope(done):
    return json.loads(done.stdout)["values"]["b1"]["exact"]


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data.txt").write_text(TABLE)
    return tmp_path / "data.txt"


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_in_the_help_run(command, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    shown = run(command, "--help").stdout.rpartition("Example")[2].replace("\\\n", " ")
    examples = [line.partition("symreg ")[2] for line in shown.splitlines() if "symreg " in line]
    assert examples
    for example in examples:
        done = run(*shlex.split(example), cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, ""), example


def test_data_comes_from_a_file_standard_input_or_a_word(data):
    for words in ([data], ["y ~ x", data], [data, "y ~ x"], ["-"], [TABLE]):
        assert slope(run("regress", *words, "--format", "json", stdin=TABLE)) == "13/5"


def test_a_value_may_start_with_a_minus():
    assert (
        slope(run("regress", "--x", "-2 -1 0", "--y", "-1 -4 -7", "--at", "-1.5", "--format", "json")) == "-3"
    )
    assert run("pvalue", "t", "-2.5", "--df", 4).returncode == 0


def test_exit_status_tells_marking_from_bad_input(data):
    assert [run("regress", data, "--check", claim).returncode for claim in ("b1=2.6", "b1=9.1", "b1")] == [
        0,
        1,
        2,
    ]


@pytest.mark.parametrize(
    "words",
    [
        "regres",
        "regress --at",
        "gof --observed '1 2' --observed '3 4'",
        "gof --observed '10 20' --alpha 95%",
        "regress --digit 3",
        "regress nowhere.csv",
        "regress --x 1 2 3 --y 4 5 6",
        "gof --observed '1 2' --format word",
        "gof --observed '1 2' -o nowhere/answer.md",
        "gof --observed '1 2' -o answer.xyz",
        "serve --port 70000",
    ],
)
def test_bad_usage_gets_one_message(words, tmp_path):
    done = run(*shlex.split(words), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("Error: ")
    assert done.stderr.count("\n") == 1
    assert list(tmp_path.iterdir()) == []


def test_saving_never_overwrites_what_was_read(data):
    link, claims = data.with_name("link.txt"), data.with_name("claims.txt")
    os.link(data, link)
    claims.write_text("b1 = 2.6\n")
    with data.open() as redirected:
        piped = subprocess.run([*SYMREG, "regress", "-", "-o", data], stdin=redirected, capture_output=True)
    refused = [
        piped,
        run("regress", data, "-o", data),
        run("regress", data, "-o", link),
        run("regress", data, "--check", f"@{claims}", "-o", claims),
    ]
    assert [done.returncode for done in refused] == [2] * 4
    assert (data.read_text(), claims.read_text()) == (TABLE, "b1 = 2.6\n")


def test_a_refusal_leaves_an_earlier_file_as_it_was(data):
    earlier = data.with_name("answer.md")
    earlier.write_text("mine")
    assert run("regress", data, "y ~ z", "-o", earlier).returncode == 2
    assert earlier.read_text() == "mine"


def test_output_and_plots_are_saved(data):
    answer, plot = data.with_name("answer.json"), data.with_name("plot.png")
    assert run("regress", data, "-o", answer, "--plot", plot).stdout == ""
    assert json.loads(answer.read_bytes())["values"]["b1"]["exact"] == "13/5"
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_a_closed_pipe_ends_quietly():
    process = subprocess.Popen([*SYMREG, "table", "t"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert process.stderr.read() == b""
    assert process.wait() != 1


def test_ctrl_c_ends_quietly():
    process = subprocess.Popen(
        [*SYMREG, "regress", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    process.stdin.write(b"1,2\n" * 100_000)  # more than a pipe holds, so this returns once it is reading
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[1].strip() == b""
    assert process.returncode == 130


def test_a_windows_code_page_gets_plain_letters(data):
    done = subprocess.run(
        [*SYMREG, "regress", data], capture_output=True, env={**os.environ, "PYTHONIOENCODING": "cp437"}
    )
    assert done.returncode == 0
    assert b"2.6" in done.stdout
    assert b"\x1b" not in done.stdout
    assert b"?" not in done.stdout

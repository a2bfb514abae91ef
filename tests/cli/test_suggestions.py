"""A command that opcov suggests works as it is printed."""

import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.cli.flags import command_parser
from opcov.cli.suggestions import completed
from opcov.support import resources


def suggested(text):
    return shlex.split(re.search(r"`opcov (\w[^`]*)`", text)[1])


def test_following_each_suggestion_leads_to_a_score(project):
    (project.folder / "opcov.yaml").unlink()
    where = ["--repo", "../ops 算子", "--op", "tiny", "--target", "npu", "--artifacts", "my out"]
    waiting, done = [["run", *where, "--test", "mine.cpp"]], []
    while waiting and len(waiting) < 4:
        result = project(*waiting[-1], expect=None)
        if result.status:
            waiting.append(suggested(result.stderr))
        else:
            done.append(waiting.pop()[0])
    assert done == ["build", "install", "run"]


@pytest.mark.parametrize(
    ("text", "typed", "printed"),
    [
        ("`opcov prune`", {"op": ["a"], "artifacts": "x"}, "`opcov prune --artifacts x`"),
        ("`opcov build --soc b`", {"soc": "a"}, "`opcov build --soc b`"),
        ("`opcov measure --cases b`", {"test": "a", "suite": "unit"}, "`opcov measure --cases b`"),
        ("`opcov run`", {"op": ["changed"], "since": "m"}, "`opcov run --op changed --since m`"),
        ("`opcov doctor`", {"op": ["changed"], "since": "m"}, "`opcov doctor`"),
        ("Then:\n  opcov search\n", {"no_kernels": True}, "Then:\n  opcov search --no-kernels\n"),
        ("opcov search is slow", {"repo": "x"}, "opcov search is slow"),
    ],
)
def test_a_suggestion_gains_only_flags_that_mean_the_same_work(text, typed, printed):
    assert completed(text, typed) == printed


def test_every_command_in_a_message_parses():
    source = "".join(path.read_text() for path in resources.PACKAGE.rglob("*.py"))
    lines = re.findall(r'(?<!""")`opcov ([a-z][^`\n]*)`', source)
    assert len(lines) > 30
    for command, *words in map(shlex.split, lines):
        command_parser(command).parse_intermixed_args(words)


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1))
def test_a_typed_value_survives_the_shell_and_the_parser(value):
    _, command, *words = shlex.split(completed("  opcov build", {"repo": value}))
    assert command_parser(command).parse_args(words).repo == value

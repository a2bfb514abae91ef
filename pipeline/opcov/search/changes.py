"""With --since: which goals lie on changed lines, and searching harder near those."""

from opcov.checkout.changes import Changes
from opcov.ci.statements import lines_that_count
from opcov.search.goals import Goals


def changed_goals(goals: Goals, changes: Changes) -> int:
    """As the gate on changed lines has it, a statement changes with any of its lines."""
    wanted = {}
    for path in {goal.path for goal in goals.each} & changes.lines.keys():
        counted = {goal.line for goal in goals.each if goal.path == path}
        source = (changes.root / path).read_bytes()
        wanted[path] = lines_that_count(source, counted, changes.lines[path])
    chosen = (bit for bit, goal in enumerate(goals.each) if goal.line in wanted.get(goal.path, ()))
    return sum(1 << bit for bit in chosen) & goals.scored

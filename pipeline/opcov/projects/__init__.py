"""The kinds of project: their operators, sources and tests."""

"""Scoring: gcov for the counts, gcovr for the reports."""

"""Numerical error: metrics, verdicts, summation models and the precision study."""

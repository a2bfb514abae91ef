"""Build, run and score tests of CANN operators."""

__version__ = "0.3.0"

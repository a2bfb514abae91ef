"""Build, run and score tests of CANN operators."""

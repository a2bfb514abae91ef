"""Measuring whether a test notices a wrong kernel."""

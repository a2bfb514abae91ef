"""Processes, files, templates, errors and the console."""

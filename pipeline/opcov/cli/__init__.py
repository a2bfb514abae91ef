"""The commands, assembled as a program and as nox sessions."""

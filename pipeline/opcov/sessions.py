"""Every opcov command as a nox session. A noxfile needs only to import this module."""

from opcov.cli.nox_sessions import register_all

register_all()

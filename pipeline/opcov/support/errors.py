"""The one error that users see, and the exit statuses."""

SUCCESS = 0
BAD_VERDICT = 1
COULD_NOT_WORK = 2
INTERRUPTED = 130


class OpcovError(Exception):
    """The work could not be done. `cause` says why, `next_step` what to do about it."""

    def __init__(self, cause: str, next_step: str = "") -> None:
        super().__init__(cause, next_step)
        self.cause = cause
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.cause}\n{self.next_step}".rstrip()


class NothingToRunError(OpcovError):
    """The operator has no test of the kind asked for. Among many, that is a row and no fault."""


# Failures that are no fault of opcov's, and so get a message in place of a traceback.
EXPECTED = (OpcovError, OSError, UnicodeEncodeError)


def explain(error: Exception) -> str:
    if isinstance(error, OSError):
        place = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror or error}{place}.\nCheck the path, its rights and free space."
    if isinstance(error, UnicodeEncodeError):
        return f"This locale cannot spell {error.object!a}.\nSet LC_ALL=C.UTF-8."
    return str(error)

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

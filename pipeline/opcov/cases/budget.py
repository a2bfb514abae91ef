"""The limits on what one case file may expand to."""

from dataclasses import dataclass

from opcov.cases.matrix import MAX_CASES
from opcov.cases.model import Case, Text
from opcov.support.errors import OpcovError

MAX_LISTED_VALUES = 500_000
MAX_CHARACTERS = 8_000_000


@dataclass
class Budget:
    """Defaults and matrices multiply what a file holds, so its size bounds nothing."""

    origin: str
    cases: int = 0
    values: int = 0
    characters: int = 0

    def spend(self, case: Case) -> None:
        arguments = case.args.values()
        patterns = (tensor.values for tensor in case.all_tensors.values() if tensor.values)
        texts = [case.name, case.group, case.note, *(known.reason for known in case.known)]
        texts += [argument.value for argument in arguments if isinstance(argument, Text)]
        self.values += sum(len(pattern.first + pattern.numbers) for pattern in patterns)
        self.values += sum(len(argument) for argument in arguments if isinstance(argument, tuple))
        self.characters += sum(map(len, texts))
        self.add_rows(1)

    def add_rows(self, count: int) -> None:
        self.cases += count
        for spent, limit, what in (
            (self.cases, MAX_CASES, "cases"),
            (self.values, MAX_LISTED_VALUES, "listed values"),
            (self.characters, MAX_CHARACTERS, "characters of names and notes"),
        ):
            if spent > limit:
                raise OpcovError(
                    f"{self.origin} is past the limit of {limit:,} {what}.", "Split it."
                )

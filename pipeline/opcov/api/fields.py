"""Single values of a case file. Each reader takes the typed text or the Python value."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from opcov.support import storage

Number = int | float | complex
Shape = tuple[int, ...]
MAX_RANK = 32
T = TypeVar("T")

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NULLS = ("null", "nullptr", "none", "~")
_SHOWN_LENGTH = 60
_WIDE_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")


class FieldError(ValueError):
    """A bad value, and the field that it stands in."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"field `{field}`: {problem}")
        self.field = field
        self.problem = problem


@contextlib.contextmanager
def field(name: str) -> Iterator[None]:
    """Name the field in any complaint about its value."""
    try:
        yield
    except FieldError as error:
        raise FieldError(f"{name}.{error.field}", error.problem) from None
    except ValueError as error:
        raise FieldError(name, str(error)) from None


def shown(value: object) -> str:
    written = str(value)
    return f"`{written[:_SHOWN_LENGTH]}{'...' if len(written) > _SHOWN_LENGTH else ''}`"


def word(value: object) -> str:
    return str(value).strip().lower()


def is_null(value: object) -> bool:
    return word(value) in _NULLS


def text(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        raise ValueError("must be text; put it in quotes.")
    written = "" if value is None else str(value).encode(errors="backslashreplace").decode()
    written = written.replace("\0", "\\0")  # Neither a C string nor CSV can hold one.
    return re.sub(r"\r\n?", "\n", _WIDE_SPACES.sub(" ", written))


def choice(value: object, choices: Mapping[str, T]) -> T:
    if word(value) not in choices:
        hint = storage.did_you_mean(word(value), list(choices))
        raise ValueError(f"{shown(value)} is not one of {', '.join(choices)}.{hint}")
    return choices[word(value)]


def flag(value: object) -> bool:
    if word(value) not in _FLAGS:
        raise ValueError(f"{shown(value)} is neither true nor false.")
    return _FLAGS[word(value)]


def number(value: object) -> Number:
    """Whole numbers stay exact, up to 64 bits."""
    written = re.sub(r"^([+-]?)\.(inf|nan)$", r"\1\2", word(value))
    if written in ("true", "false"):
        return int(flag(written))
    with contextlib.suppress(ValueError):
        if -(2**63) <= int(written) < 2**64 and written != "-0":
            return int(written)
    for kind in (float, complex):
        with contextlib.suppress(ValueError):
            return kind(written)
    raise ValueError(f"{shown(value)} is not a number. Write it like 12800, 0.5 or 1e-6.")


def real(value: object) -> float:
    read = number(value)
    if isinstance(read, complex):
        raise ValueError(f"{shown(value)} is not a real number.")
    return read


def integer(value: object, lowest: int = -(2**63)) -> int:
    read = real(value)
    if not lowest <= read < 2**63 or read != int(read):
        raise ValueError(f"{shown(value)} is not a whole number from {lowest} to 2^63 - 1.")
    return int(read)


def items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def sizes(value: Any) -> Shape:
    """A shape or strides: `[4, 100]`, `(4, 100)`, `4x100` or `100`."""
    if isinstance(value, str):
        bracketed = re.fullmatch(r"[(\[](.*?),?\s*[)\]]", value.strip())
        if bracketed:
            value = bracketed[1].split(",") if bracketed[1].strip() else []
        else:
            value = re.split(r"[xX×*]", value)
    if len(items(value)) > MAX_RANK:
        raise ValueError(f"is past the limit of {MAX_RANK} axes.")
    return tuple(integer(size, lowest=0) for size in items(value))


def broadcast(shapes: Iterable[Shape]) -> Shape | None:
    result = []
    for sizes in itertools.zip_longest(*map(reversed, shapes), fillvalue=1):
        stretched_to = set(sizes) - {1}
        if len(stretched_to) > 1:
            return None
        result.append(max(stretched_to, default=1))
    return tuple(reversed(result))


def mapping(value: object, allowed: list[str] | None = None) -> dict[str, Any]:
    """Keys in lower case, with YAML's `<<` merged in."""
    if not isinstance(value, Mapping):
        raise ValueError(f"{shown(value)} is not a set of `key: value` pairs.")
    own = {word(key): item for key, item in value.items()}
    if len(own) < len(value):
        raise ValueError("a key is given twice, in different letter case.")
    for inherited in items(own.pop("<<", [])):
        own = {**mapping(inherited), **own}
    if allowed is not None:
        check_keys(own, allowed)
    return own


def check_keys(given: Mapping[str, Any], allowed: list[str]) -> None:
    for key in given:
        if key not in allowed:
            hint = storage.did_you_mean(key, allowed) or f" Known: {', '.join(allowed)}."
            raise FieldError(key, f"unknown key.{hint}")


def plain(value: Number) -> int | float | str:
    """A number as YAML can hold it."""
    return str(value).strip("()") if isinstance(value, complex) else value

"""Reading users' files, and writing ours so that no interruption leaves half of one."""

import difflib
import hashlib
import itertools
import math
import os
import shutil
import stat
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import pydantic
import yaml
from typing_extensions import Self

from opcov.support.errors import OpcovError

MAX_TEXT_BYTES = 32 << 20
MAX_YAML_DEPTH = 32
MAX_YAML_VALUES = 2_000_000
MAX_YAML_ALIASED = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "gb18030"]


class Model(pydantic.BaseModel):
    """A value that is validated once, at the edge, and never changes."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def replace(self, **changes: Any) -> Self:
        """A copy with other values. Our mypy plugin holds them to the fields' names and types."""
        return self.model_copy(update=changes)


class Record(Model):
    """A stored format. A later version adds fields with defaults, so it reads the earlier ones."""

    format: int = 1

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_format(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "format" not in data:
            return data
        newest = cls.model_fields["format"].default
        if str(data["format"]) not in map(str, range(1, newest + 1)):
            raise ValueError(
                f"format {data['format']} needs a newer opcov; this one reads up to {newest}"
            )
        return data | {"format": newest}


M = TypeVar("M", bound=pydantic.BaseModel)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str | None:
    """The file's SHA-256, or None if there is no such file."""
    return digest(path.read_bytes()) if path.is_file() else None


def changed_files(digests: Mapping[str, str | None], root: Path) -> list[str]:
    return [path for path, known in digests.items() if file_digest(root / path) != known]


def sealed(body: bytes, marker: bytes) -> bytes:
    """A generated file that ends in its own digest, so that an edit shows."""
    return body + marker + f"{digest(body)[:16]}\n".encode()


def is_sealed(content: bytes, marker: bytes) -> bool:
    return content == sealed(content.rpartition(marker)[0], marker)


def write_atomically(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{threading.get_native_id()}.tmp")
    try:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)
        if path.exists():
            scratch.chmod(path.stat().st_mode)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def prepare_artifacts(folder: Path) -> None:
    """A folder that opcov makes ignores itself in git, since it may lie inside a checkout."""
    if not folder.exists():
        write_atomically(folder / ".gitignore", "*\n")


def unused_name_beside(path: Path, label: str) -> Path:
    stem = f"{path.name}.{label}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (path.with_name(f"{stem}-{n}" if n else stem) for n in itertools.count())
    return next(name for name in names if not os.path.lexists(name))


def remove_tree(folder: Path) -> None:
    """Installers leave folders read-only, so each is made writable first."""
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        for parent, _, _ in os.walk(folder):
            Path(parent).chmod(stat.S_IRWXU)
        shutil.rmtree(folder)


def save_record(path: Path, record: Record) -> None:
    write_atomically(path, record.model_dump_json(indent=1) + "\n")


def load_record(path: Path, model: type[M]) -> M:
    try:
        return model.model_validate_json(path.read_bytes())
    except pydantic.ValidationError as error:
        raise _invalid(error, model, str(path)) from None


def read_bytes(path: Path) -> bytes:
    """A user's file, within the size limit."""
    if not path.is_file():
        raise OpcovError(f"There is no file {path}.", "Check the path.")
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise OpcovError(f"{path} is over the limit of {MAX_TEXT_BYTES >> 20} MiB.", "Split it.")
    return path.read_bytes()


def decode(data: bytes, origin: object) -> str:
    import charset_normalizer

    readings = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Not `best()`: it takes UTF-8 with rare characters for GBK.
    match = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise OpcovError(f"{origin} is not text in UTF-8, UTF-16 or GBK.", "Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def read_yaml(path: Path, *, as_text: bool = False) -> Any:
    return parse_yaml(read_text(path), str(path), as_text=as_text)


def parse_yaml(text: str, origin: str, *, as_text: bool = False) -> Any:
    """With `as_text` every scalar stays a string, so that a team named 007 is not 7."""
    try:
        _check_yaml_shape(text, origin)
        return yaml.load(text, yaml.CBaseLoader if as_text else yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError) as error:
        detail = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise OpcovError(f"{origin} is not valid YAML: {detail}", "Correct it there.") from None


def _check_yaml_shape(text: str, origin: str) -> None:
    """Refuse deep nesting, aliases that multiply, and keys of which YAML would keep the last."""
    size = aliased = 0
    anchored: dict[str | None, int] = {}
    stack: list[tuple[Any, int, list[str | None]]] = []
    for values, event in enumerate(yaml.parse(text, yaml.CSafeLoader)):
        if isinstance(event, yaml.NodeEvent) and stack:
            stack[-1][2].append(getattr(event, "value", None))
        if isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = 1 + len(event.value)
            size += 1 + len(event.value)
        elif isinstance(event, yaml.AliasEvent):
            # An alias inside its own anchor has no size yet, and would expand without end.
            repeated = anchored.get(event.anchor, MAX_YAML_ALIASED + 1)
            size, aliased = size + repeated, aliased + repeated
        elif isinstance(event, yaml.CollectionStartEvent):
            stack.append((event, size, []))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            start, size_before, children = stack.pop()
            anchored[start.anchor] = size - size_before
            if isinstance(start, yaml.MappingStartEvent):
                line = start.start_mark.line + 1 if start.start_mark else 1
                _check_unique(children[::2], f"{origin}, line {line}")
        if len(stack) > MAX_YAML_DEPTH or values > MAX_YAML_VALUES or aliased > MAX_YAML_ALIASED:
            raise OpcovError(
                f"{origin} is past the limit of {MAX_YAML_DEPTH} levels, {MAX_YAML_VALUES:,} "
                f"values or {MAX_YAML_ALIASED >> 20} MiB repeated by aliases.",
                "Flatten or split it, and define each anchor before its aliases.",
            )


def _check_unique(keys: list[str | None], place: str) -> None:
    seen: set[str | None] = set()
    for key in keys:
        if key in seen and key != "<<":
            raise OpcovError(f"{place}: the key `{key}` is given twice.", "Keep one of them.")
        seen.add(key)


def validate(model: type[M], data: Any, origin: str) -> M:
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        raise _invalid(error, model, origin) from None


def did_you_mean(word: str, choices: list[str]) -> str:
    nearest = difflib.get_close_matches(word.lower(), choices, n=1)
    return f" Did you mean `{nearest[0]}`?" if nearest else ""


def _invalid(error: pydantic.ValidationError, model: type[M], origin: str) -> OpcovError:
    problems = []
    for item in error.errors(include_url=False, include_input=False)[:5]:
        place = ".".join(str(part) for part in item["loc"])
        message = item["msg"].removeprefix("Value error, ") + "."
        if item["type"] == "extra_forbidden":
            message = "unknown key." + did_you_mean(place, list(model.model_fields))
        problems.append(f"{origin}: {place + ': ' if place else ''}{message}")
    return OpcovError("\n".join(problems), "Correct that and try again.")

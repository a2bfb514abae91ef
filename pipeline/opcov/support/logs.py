"""A program's output of any size, in bounded memory and on bounded disk."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

KEPT_BYTES = 8 << 20
"""Of a log's start, and again of its end."""
_MAX_LINE_BYTES = 1 << 20
_MAX_TAG_BYTES = 64


@contextlib.contextmanager
def bounded_log(path: Path) -> Iterator[Callable[[bytes], None]]:
    """Yields `write`. The start reaches the file at once, and the end on leaving."""
    path.parent.mkdir(parents=True, exist_ok=True)
    size, ending = 0, bytearray()

    def write(block: bytes) -> None:
        nonlocal size
        room = max(KEPT_BYTES - size, 0)
        size += len(block)
        file.write(block[:room])
        file.flush()
        ending.extend(block[room:])
        del ending[:-KEPT_BYTES]

    with path.open("wb") as file:
        try:
            yield write
        finally:
            if size > 2 * KEPT_BYTES:
                file.write(f"\n[opcov] {size - 2 * KEPT_BYTES:,} bytes left out\n".encode())
            file.write(ending)


def log_edges(path: Path, size: int) -> bytes:
    """The first and the last `size` bytes."""
    with path.open("rb") as file:
        head = file.read(size)
        file.seek(max(len(head), path.stat().st_size - size))
        return head + file.read()


def output_text(line: bytes) -> str:
    """A program prints its source's encoding, UTF-8 or GBK, and any stray byte among it."""
    # In GBK a stray byte would swallow the bracket that opens a verdict.
    as_gbk = "[".join(part.decode("gb18030", "replace") for part in line.split(b"["))
    return min(line.decode(errors="replace"), as_gbk, key=lambda text: text.count("\ufffd"))


class Lines:
    """Passes a stream on in blocks of whole lines. An endless line goes in pieces."""

    def __init__(self, *consumers: Callable[[bytes], None]) -> None:
        self._consumers = consumers
        self._pending = bytearray()

    def feed(self, block: bytes) -> None:
        self._pending += block
        end = self._pending.rfind(b"\n", -len(block)) + 1
        if not end and len(self._pending) > _MAX_LINE_BYTES:
            tag = self._pending.find(b"[", -_MAX_TAG_BYTES)
            end = tag if tag > 0 else len(self._pending)
        self._pass_on(end)

    def finish(self) -> None:
        self._pass_on(len(self._pending))

    def _pass_on(self, end: int) -> None:
        if end:
            whole = bytes(self._pending[:end])
            del self._pending[:end]
            for consume in self._consumers:
                consume(whole)

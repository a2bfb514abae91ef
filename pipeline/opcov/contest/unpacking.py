"""Reading anyone's zip, within limits and without extracting it."""

import re
import stat
import unicodedata
import zipfile
import zlib
from pathlib import Path

from opcov.support.errors import OpcovError

MAX_ARCHIVE_BYTES = 200 << 20
MAX_FILE_BYTES = 50 << 20
MAX_ENTRIES = 20_000
_UTF8_NAME = 0x800
_SYSTEM_LITTER = re.compile(r"(^|/)(__MACOSX/|\._[^/]*$|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class InvalidArchiveError(OpcovError):
    """A verdict on the archive, not a failure to reach one."""


def read_archive(path: Path) -> dict[str, bytes]:
    """Files by their names, with forward slashes."""
    if not path.is_file():
        raise OpcovError(f"There is no file {path}.", "Check the path.")
    if path.stat().st_size > MAX_ARCHIVE_BYTES:
        raise _too_large(path)
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            sizes = [entry.file_size for entry in entries]
            too_much = sum(sizes) > MAX_ARCHIVE_BYTES or max(sizes, default=0) > MAX_FILE_BYTES
            if too_much or len(entries) > MAX_ENTRIES:
                raise _too_large(path)
            files: dict[str, bytes] = {}
            for entry in entries:
                name = _name(entry)
                if name and not name.endswith("/") and not _SYSTEM_LITTER.search(name):
                    _check_entry(name, entry, files)
                    with archive.open(entry) as stream:
                        files[name] = stream.read(MAX_FILE_BYTES)
            return files
    except _DAMAGE as error:
        raise InvalidArchiveError(f"{path.name} is not a readable zip: {error}.") from None


def _too_large(path: Path) -> OpcovError:
    return OpcovError(
        f"{path.name} is past the limit of {MAX_ARCHIVE_BYTES >> 20} MiB packed or unpacked, "
        f"{MAX_FILE_BYTES >> 20} MiB a file, or {MAX_ENTRIES:,} entries.",
        "A submission holds only the test, the report and the scored .gcda and .gcno files.",
    )


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME and name == entry.orig_filename:
        # The zip names no encoding: macOS then means UTF-8, and Chinese Windows GBK.
        raw = name.encode("cp437")
        try:
            name = raw.decode()
        except UnicodeDecodeError:
            name = raw.decode("gb18030", errors="replace")
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _check_entry(name: str, entry: zipfile.ZipInfo, earlier: dict[str, bytes]) -> None:
    if re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/"):
        raise InvalidArchiveError(f"The entry {name} points outside the archive's folder.")
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise InvalidArchiveError(f"The entry {name} is a link, not a file.")
    if name in earlier:
        raise InvalidArchiveError(f"The entry {name} is in the archive twice.")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidArchiveError(f"The entry {name} is not compressed in the usual way (deflate).")

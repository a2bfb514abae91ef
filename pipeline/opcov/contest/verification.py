"""Checking an archive as an organiser would."""

import posixpath
import re
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from opcov.contest import report_format
from opcov.contest.report_format import REHEARSAL, REHEARSAL_MARK, REPORT_NAMES, Findings
from opcov.coverage import counting
from opcov.coverage.counter_files import GccVersion, check_pair, match_objects, source_of
from opcov.records import profiles
from opcov.records.counts import Counts, add_up
from opcov.records.settings import Settings
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.text import some

MAX_ARCHIVE_BYTES = 200 << 20
MAX_FILE_BYTES = 50 << 20
MAX_ENTRIES = 20_000
_UTF8_NAME = 0x800
_SYSTEM_LITTER = re.compile(r"(^|/)(__MACOSX/|\._[^/]*$|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_LISTED_EXTRAS = 10
_NOT_CODE = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_DIRECTIVE = re.compile(r'(?m)^[ \t]*#[ \t]*(if|endif|include)[ \t]*(?:"([^"\n]+)")?')
# The toolkit's headers, the operator's own beside its examples, and C's.
_PROVIDED = re.compile(
    r"(acl\w*|opdev|exe_graph|graph|register|runtime|platform|tiling|hccl|toolchain|sys)/.+"
    r"|(\.\./)+(\w+/)*op_(api|host)/.+|acl(nn)?(_\w+)?\.h|securec\.h|[a-z_]+"
    r"|(assert|complex|ctype|dlfcn|errno|fcntl|fenv|float|inttypes|limits|malloc|math|memory"
    r"|pthread|setjmp|signal|std[a-z]+|strings?|time|unistd)\.h"
)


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


@dataclass
class Verification(Findings):
    title: str = ""
    rehearsal: bool = False
    compiler: str = ""
    files: dict[str, Counts] = field(default_factory=dict)
    total: Counts | None = None
    """None unless every scored file could be counted."""


def verify(path: Path, settings: Settings) -> Verification:
    result = Verification(rehearsal=f"{REHEARSAL}." in path.name)
    try:
        team, files = _team_folder(read_archive(path))
        test, operator = _test_source(files)
    except InvalidArchiveError as error:
        result.problems.append(error.cause)
        return result
    if not files[test].strip():
        result.problems.append(f"{test} is empty.")
    _check_includes(test, files[test], result)
    result.title, scored = _scored_files(operator, files, settings, result)
    expected_name = f"{team}_{result.title}{REHEARSAL if result.rehearsal else ''}.zip"
    if path.name != expected_name:
        result.warnings.append(f"The archive should be named {expected_name}.")
    report = _check_report(files, team, result)
    counter_files = _check_coverage(files, scored, result)
    if extra := sorted(files.keys() - {test, report, *counter_files}):
        result.problems.append(f"Extra files: {some(extra, _LISTED_EXTRAS)}.")
    return result


def _team_folder(files: dict[str, bytes]) -> tuple[str, dict[str, bytes]]:
    tops = sorted({name.partition("/")[0] for name in files})
    if len(tops) != 1 or tops[0] in files:
        found = ", ".join(tops[:_LISTED_EXTRAS]) or "nothing"
        raise InvalidArchiveError(f"The archive must hold one folder, the team's; it has {found}.")
    return tops[0], {name.partition("/")[2]: data for name, data in files.items()}


def _test_source(files: dict[str, bytes]) -> tuple[str, str]:
    tests = [m for name in sorted(files) if (m := re.fullmatch(r"test_aclnn_(\w+)\.cpp", name))]
    if not tests:
        raise InvalidArchiveError("The test source, test_aclnn_<op>.cpp, is missing.")
    return tests[0][0], tests[0][1]


def _check_includes(name: str, source: bytes, found: Findings) -> None:
    """For headers that the test needs, and that an organiser's machine will not have."""
    code = _NOT_CODE.sub(lambda one: one[0] if one[0][0] == '"' else " ", source.decode("latin-1"))
    depth = 0
    for directive, quoted in _DIRECTIVE.findall(code.removeprefix("\xef\xbb\xbf")):
        depth += (directive == "if") - (directive == "endif")
        header = quoted.encode("latin-1").decode(errors="replace")
        if header and not _PROVIDED.fullmatch(header):
            where = " under an #if" if depth > 0 else ""
            (found.warnings if depth > 0 else found.problems).append(
                f"{name} includes {header}{where}, which neither the "
                "archive nor the toolkit holds. Paste its contents into the test."
            )


def _scored_files(
    operator: str, files: dict[str, bytes], settings: Settings, result: Verification
) -> tuple[str, list[str]]:
    profile = profiles.find_profile(settings, operator)
    if profile and profile.scored:
        return profile.title, list(profile.scored_files())
    result.warnings.append(
        f"No profile lists {operator}'s scored files, so those in the archive are taken as all."
    )
    stems = (posixpath.splitext(name)[0] for name in _under_build(files))
    own = sorted({source for stem in stems if f"/{operator}/" in (source := source_of(stem))})
    if not own:
        result.problems.append(f"The .gcda and .gcno files of {operator} are missing.")
    return profile.title if profile else profiles.title_of(operator), own


def _under_build(files: dict[str, bytes]) -> list[str]:
    return [
        name.removeprefix("build/")
        for name in files
        if re.fullmatch(r"build/(.+/)?CMakeFiles/.+\.gc(no|da)", name)
    ]


def _check_report(files: dict[str, bytes], team: str, result: Verification) -> str | None:
    name = next((name for name in REPORT_NAMES if name in files), None)
    if name is None:
        result.problems.append(f"The report is missing: {' or '.join(REPORT_NAMES)}.")
        return None
    try:
        text = storage.decode(files[name], name)
    except OpcovError as error:
        result.problems.append(error.cause)
        return name
    if REHEARSAL_MARK in text and not result.rehearsal:
        result.problems.append(
            f"The report is of a `host` rehearsal, but the name lacks {REHEARSAL}."
        )
        result.rehearsal = True
    report_format.check_report(text, result.title, team, result.rehearsal, result)
    return name


def _check_coverage(files: dict[str, bytes], scored: list[str], result: Verification) -> set[str]:
    """Returns the archive's files that belong to scored sources."""
    notes = {f"{posixpath.splitext(name)[0]}.gcno" for name in _under_build(files)}
    try:
        objects = match_objects(notes, scored)
    except OpcovError as error:
        result.problems.append(error.cause)
        return set(files)
    names = {
        source: [f"build/{objects.get(source)}.{suffix}" for suffix in ("gcno", "gcda")]
        for source in scored
    }
    with tempfile.TemporaryDirectory(prefix="opcov-verify-") as scratch:
        whole: dict[str, tuple[Path, GccVersion]] = {}
        for index, source in enumerate(scored):
            try:
                gcno = _extract(files, names[source], Path(scratch, str(index)), source)
                whole[source] = gcno, check_pair(gcno, gcno.with_suffix(".gcda"))
            except OpcovError as error:
                result.problems.append(error.cause)
        _count(whole, result)
    if scored and len(result.files) == len(scored):
        result.total = add_up(result.files.values())
    return {name for pair in names.values() for name in pair}


def _extract(files: dict[str, bytes], names: list[str], folder: Path, source: str) -> Path:
    base = posixpath.basename(source)
    if missing := [f"{base}{name[-5:]}" for name in names if name not in files]:
        verb = "are" if len(missing) > 1 else "is"
        raise OpcovError(f"{' and '.join(missing)} {verb} missing from the build path of {source}.")
    for name in names:
        storage.write_atomically(folder / f"{base}{name[-5:]}", files[name])
    return folder / f"{base}.gcno"


def _count(whole: dict[str, tuple[Path, GccVersion]], result: Verification) -> None:
    versions = {version for _, version in whole.values()}
    result.compiler = ", ".join(sorted(map(str, versions)))
    if len(versions) > 1:
        result.problems.append(f"The files come from different builds: {result.compiler}.")
        return
    for source, (gcno, version) in whole.items():
        try:
            tool = counting.find_gcov(version)
        except OpcovError as error:
            if not result.problems:
                raise  # Nothing is known to be wrong; the work just cannot be finished here.
            result.warnings.append(str(error))
            return
        try:
            result.files[source] = counting.read_counts(tool, gcno, source)
        except OpcovError as error:
            result.problems.append(error.cause)

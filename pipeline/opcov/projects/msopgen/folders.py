"""Finding projects, and the tests that lie in or beside one."""

import os
import re
from collections.abc import Iterator, Set
from pathlib import Path

from opcov.checkout.git import repository_of
from opcov.projects.folder_tests import has_main, sources_with
from opcov.projects.msopgen.package import is_operator
from opcov.support.text import code_in

_PASSED_OVER = re.compile(
    r"\..*|build(_out)?|cmake|framework|op_[a-z_]+|third_party|site-packages|node_modules|\w*_bundled"
)
_ABOUT_TESTS = re.compile(r"(?i)test|case|invo[ck]|example|demo|aclnn")
_PROJECT_DEPTH, _TEST_DEPTH = 7, 4
_INCLUDED = re.compile(r'#\s*include\s*["<](?:\w+/)*(aclnn_\w+?)(?:_v\d+)?\.h')


def operator_folders(root: Path) -> list[Path]:
    return [folder for folder, _ in _walk(root, _PROJECT_DEPTH) if is_operator(folder)]


def own_tests(project: Path, headers: Set[str]) -> list[Path]:
    """The file with `main` of each program that calls the API: the nearest that there are.

    They lie inside the project, or beside it, or in a repository beside the folder that holds it.
    """
    found, repository = list(_programs(project, headers, project)), repository_of(project)
    for place in (project, project.parent) if repository else (project,):
        if found or place == repository:
            break
        beside = (path for path in sorted(place.parent.iterdir()) if _ABOUT_TESTS.search(path.name))
        found = [main for folder in beside for main in _programs(folder, headers, project)]
    return found


def _programs(top: Path, headers: Set[str], project: Path) -> Iterator[Path]:
    stems = {re.sub(r"(_v\d+)?\.h$", "", name) for name in headers}
    for folder, names in _walk(top, _TEST_DEPTH, project):
        if folder != project and is_operator(folder):
            continue
        for main in filter(has_main, (folder / name for name in names if name.endswith(".cpp"))):
            files = (*sources_with(main), *folder.glob("*.h"), *folder.glob("../inc/*.h"))
            if any(stems.intersection(_INCLUDED.findall(code_in(file))) for file in files):
                yield main


def _walk(top: Path, depth: int, own: Path | None = None) -> Iterator[tuple[Path, list[str]]]:
    """Each folder and its files. It enters no operator's folder but `own`, and none of opcov's."""
    for name, subfolders, files in os.walk(top):
        folder = Path(name)
        if {"latest", "work"} <= set(subfolders) or "pyvenv.cfg" in files:
            subfolders.clear()
            continue
        yield folder, sorted(files)
        is_project = {"op_host", "op_kernel"} <= set(subfolders) and folder != own
        if is_project or len(folder.relative_to(top).parts) >= depth:
            subfolders.clear()
        subfolders[:] = sorted(one for one in subfolders if not _PASSED_OVER.fullmatch(one))

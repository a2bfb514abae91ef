"""What upstream's unit tests need besides the runtime: googletest, nlohmann json and Python.h."""

import shutil
import sysconfig
from pathlib import Path

from opcov.support import storage
from opcov.support.cache import built_once

GTEST_SOURCE = "googletest/src/gtest-all.cc"
JSON_HEADER = "nlohmann/json.hpp"
HOW_TO_GET = {
    "googletest": "Run `apt install googletest`, or copy its sources to third_party/googletest.",
    JSON_HEADER: "Run `apt install nlohmann-json3-dev`, or copy the library to third_party/json.",
    "Python.h": "Run `apt install python3-dev`.",
}
SYSTEM = (Path("/usr"), Path("/usr/local"))


def find_googletest(root: Path | None) -> Path | None:
    """Its sources: a distribution's library has the new string ABI, and the tests use the old."""
    ours = (
        [*root.glob("third_party/g*test*"), *root.glob("third_party/pkg/g*test*")] if root else []
    )
    for place in (*sorted(ours), *(prefix / "src/googletest" for prefix in SYSTEM)):
        folders = _unpacked(place).iterdir() if place.name.endswith(".tar.gz") else [place]
        if found := next((f for f in folders if (f / GTEST_SOURCE).is_file()), None):
            return found
    return None


def find_json(root: Path | None) -> Path | None:
    ours = [root / "third_party/json/include"] if root else []
    folders = (*ours, *(prefix / "include" for prefix in SYSTEM))
    return next((folder for folder in folders if (folder / JSON_HEADER).is_file()), None)


def find_python_headers() -> Path | None:
    """ops-math's op_api framework includes them, though no selected test starts Python."""
    installed = (folder for prefix in SYSTEM for folder in prefix.glob("include/python3*"))
    folders = (Path(sysconfig.get_path("include")), *installed)
    return next((folder for folder in folders if (folder / "Python.h").is_file()), None)


def _unpacked(archive: Path) -> Path:
    inputs = [storage.file_digest(archive) or ""]
    return built_once("googletest", inputs, lambda folder: shutil.unpack_archive(archive, folder))

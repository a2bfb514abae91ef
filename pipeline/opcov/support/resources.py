"""Where bundled files and the per-user cache are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
HOSTKIT = PACKAGE / "targets/host/kit"
OPERATORS = PACKAGE / "operators"
SAMPLE = PACKAGE / "sample"

# A wheel carries these two inside the package; a source tree has them at its root.
_DATA_ROOT = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent.parent
PATCHES = _DATA_ROOT / "patches"
TEMPLATES = _DATA_ROOT / "templates"


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "opcov"

# /// script
# dependencies = [
#     "cmake>=3.25",
#     "covertable>=2.0",
#     "gcovr>=8.4",
#     "jinja2>=3.1",
#     "matplotlib>=3.8",
#     "ml_dtypes>=0.5",
#     "ninja>=1.11",
#     "nox>=2025.2.9",
#     "numpy>=1.26",
#     "pydantic>=2.7",
#     "pyyaml>=6.0",
#     "rich>=13.7",
# ]
# ///
"""Every opcov command is a session: `nox -s build install run coverage -- --help`."""

import sys
from pathlib import Path

# Listing opcov itself above would rebuild it on every call, and fail without a package index.
sys.path.insert(0, str(Path(__file__).resolve().parent / "pipeline"))

import opcov.sessions  # noqa: F401

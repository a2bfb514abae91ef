# /// script
# dependencies = [
#     "charset-normalizer>=3.3",
#     "cmake>=3.25",
#     "covertable>=2.0",
#     "gcovr>=8.4",
#     "jinja2>=3.1",
#     "junitparser>=3.1",
#     "markdown-it-py>=3.0",
#     "matplotlib>=3.8",
#     "ml_dtypes>=0.5",
#     "nox>=2025.2.9",
#     "numpy>=1.26",
#     "openpyxl>=3.1",
#     "psutil>=5.9",
#     "pydantic>=2.9",
#     "pyyaml>=6.0",
#     "rich>=13.7",
#     "squarify>=0.4.3",
#     "tree-sitter>=0.23",
#     "tree-sitter-cpp>=0.23",
#     "typing-extensions>=4.6",
# ]
# ///
"""Every opcov command is a session: `nox -s build install run coverage -- --help`."""

import sys
from pathlib import Path

# Listing opcov itself above would rebuild it on every call, and fail without a package index.
sys.path.insert(0, str(Path(__file__).resolve().parent / "pipeline"))

import opcov.sessions  # noqa: F401

import subprocess

from opcov.support.symbols import LINE_TABLES, SourceLine, source_lines
from opcov.targets.host.target import host_compiler


def test_a_headers_line_is_placed_in_the_header(tmp_path):
    """addr2line 2.40 names main.cpp for it, under the compiler's default DWARF."""
    (tmp_path / "read.h").write_text("\n\ninline int Read(int* at) { return *at; }\n")
    (tmp_path / "main.cpp").write_text('#include "read.h"\nint Use(int* at) { return Read(at); }\n')
    library = tmp_path / "lib.so"
    flags = [*LINE_TABLES, "-shared", "-fPIC", "-o", library]
    subprocess.run([host_compiler(), "main.cpp", *flags], cwd=tmp_path, check=True)
    symbols = subprocess.check_output(["nm", library], text=True).splitlines()
    offset = next(int(line.split()[0], 16) for line in symbols if "Read" in line)
    assert source_lines(library, [offset, 0]) == {
        offset: [SourceLine("Read", str(tmp_path / "read.h"), 3)],
        0: [SourceLine("??", "??", 0)],
    }


def test_a_file_that_is_gone_has_no_lines(tmp_path):
    assert source_lines(tmp_path / "gone.so", [16]) == {}

"""The sizes that Ascend C's high-level calls ask for, worked out from asc-devkit's rules."""

import subprocess
from pathlib import Path

from opcov.projects.ops_math.repository import Repository
from opcov.support.resources import SAMPLE
from opcov.targets.host.recipe import Recipe
from opcov.targets.host.target import host_compiler

REFUSED = (1, 1)
# The most and the least, on the 910_93 and then on the 950 if that differs.
SIZES = {
    "asin": [(12000, 1536)],
    "asinh": [(768, 768)],
    "atan": [(20000, 1280)],
    "atan_of_nothing": [REFUSED],
    "log": [(0, 0)],
    "power": [(20256, 1536), (12000, 12000)],
    "power_of_halves": [(2048, 2048), (96, 96)],
    "power_of_integers": [(2800, 1792), (0, 0)],
    "sum_along": [(768, 768)],
    "sum_across": [(256, 256)],
    "sum_of_integers": [REFUSED, (0, 0)],
    "max": [(768, 768)],
    "broadcast": [(1152, 768), REFUSED],
    "broadcast_of_a_byte": [(160, 160)],
    "sort": [REFUSED, (1472, 1472)],
    "pairs": [(0, 512)],
}


def test_each_query_answers_as_the_toolkit_does(toolkit, tmp_path):
    flags, libraries = Recipe(Repository(SAMPLE), toolkit).flags("tiling"), toolkit / "lib64"
    link = (f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lnnopbase", "-lascendcl")
    source = Path(__file__).with_name("buffer_sizes.cpp")
    subprocess.run([host_compiler(), *flags, "-O0", source, *link], cwd=tmp_path, check=True)
    for place, chip in ((0, "ascend910_9362"), (-1, "ascend950")):
        printed = subprocess.check_output(
            tmp_path / "a.out", env={"OPCOV_HOST_SOC": chip}, text=True
        )
        rows = (line.split()[1:] for line in printed.splitlines() if line.startswith("size "))
        found = {name: (int(most), int(least)) for name, most, least in rows}
        assert found == {name: sizes[place] for name, sizes in SIZES.items()}

"""The cache mends itself and stays within its limit, also among many processes."""

import multiprocessing
import os
import random
import tempfile
import time

import pytest

from opcov.support import cache
from opcov.support.errors import OpcovError

SIZE = 100_000


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "LIMIT_BYTES", 5 * SIZE)
    return tmp_path / "opcov"


def use(name):
    """Whether it had to be built."""
    content, built = name.encode().ljust(SIZE), []
    with cache.borrowed(
        "kind", [name], lambda f: built.append((f / "x").write_bytes(content))
    ) as f:
        assert (f / "x").read_bytes() == content
    return bool(built)


def test_a_failed_build_is_not_cached_and_a_finished_one_is():
    def fail(folder):
        (folder / "half").touch()
        raise OpcovError("no")

    with pytest.raises(OpcovError):
        cache.built_once("kind", ["a"], fail)
    folder = cache.built_once("kind", ["a"], lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]
    assert cache.built_once("kind", ["a"], fail) == folder


@pytest.mark.parametrize("pattern", ["x", "*.json"])
@pytest.mark.parametrize("content", [None, b"", bytes(SIZE)], ids=["gone", "empty", "zeros"])
def test_a_damaged_entry_is_built_again(root, pattern, content):
    use("a")
    (file,) = root.rglob(pattern)
    file.unlink() if content is None else file.write_bytes(content)
    assert [use("a"), use("a")] == [True, False]


def test_the_least_recently_used_go_first_unless_they_are_in_use(root):
    held = cache.built_once("kind", ["held"], lambda folder: (folder / "x").touch())
    with cache.work_folder("worker", "copy") as copy:
        for number in range(20):
            use(str(number))
            use("favourite")
        with cache.work_folder("worker", "copy") as taken:
            assert taken is None
    assert (held / "x").exists()
    assert copy.exists()
    assert sum(path.stat().st_size for path in root.rglob("*")) <= cache.LIMIT_BYTES
    assert [use(name) for name in ("favourite", "19", "0")] == [False, False, True]


def test_large_entries_do_not_push_out_a_small_one_that_is_a_little_older(root):
    with cache.borrowed("runtime", ["small"], lambda f: (f / "x").write_bytes(b"x")) as small:
        pass
    for name in "abcd":
        use(name)
    for entry in root.glob("*/*"):
        then = time.time() - (120 if entry == small.parent else 100)
        os.utime(entry, (then, then))
    use("e")
    assert (small / "x").exists()
    assert len(list(root.glob("kind/*"))) < 5


def use_at_random(seed):
    choose = random.Random(seed)
    return sum(use(str(choose.randrange(10))) for _ in range(150))


def test_no_process_loses_an_entry_that_it_is_reading():
    with multiprocessing.get_context("fork").Pool(4) as pool:
        assert 10 < sum(pool.map(use_at_random, range(4))) < 600


def test_a_cache_that_cannot_be_written_has_a_private_spare(root, tmp_path, monkeypatch):
    root.touch()  # Unlike missing rights, this stops root too.
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert [use("a"), use("a")] == [True, False]
    (tmp_path / f"opcov-cache-{os.getuid()}").chmod(0o777)
    with pytest.raises(OpcovError, match="XDG_CACHE_HOME"):
        use("a")

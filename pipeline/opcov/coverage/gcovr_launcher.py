"""Runs the gcovr command with jinja2's bytecode cache on: `python THIS_FILE CACHE ARGUMENTS`.

Otherwise gcovr spends half of its time compiling the same HTML templates.
"""

import functools
import gc
import runpy
import sys

if __name__ == "__main__":
    gc.disable()
    import jinja2

    cache = jinja2.FileSystemBytecodeCache(sys.argv.pop(1))
    with_cache = functools.partialmethod(jinja2.Environment.__init__, bytecode_cache=cache)
    jinja2.Environment.__init__ = with_cache  # type: ignore[method-assign,assignment]
    runpy.run_module("gcovr", run_name="__main__", alter_sys=True)

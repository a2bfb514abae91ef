"""A script that loads gcovr, waits for its arguments on stdin, and runs the command.

gcovr takes longer to load its modules and compile its templates than to do its work. So it loads
while opcov is busy, with jinja2's bytecode cache, the script's one argument, switched on.
"""

import contextlib
import functools
import gc
import importlib
import json
import os
import sys

if __name__ == "__main__":
    gc.disable()
    import jinja2

    cache = jinja2.FileSystemBytecodeCache(sys.argv[1])
    with_cache = functools.partialmethod(jinja2.Environment.__init__, bytecode_cache=cache)
    jinja2.Environment.__init__ = with_cache  # type: ignore[method-assign,assignment]
    command = importlib.import_module("gcovr.__main__")
    with contextlib.suppress(ImportError):
        importlib.import_module("gcovr.formats.html.write")
    if request := sys.stdin.read():
        folder, *arguments = json.loads(request)
        os.chdir(folder)
        status = command.main(arguments)
        sys.stderr.flush()
        os._exit(status)  # The reports are closed; tearing the interpreter down only takes time.

"""Calls an operator's golden as ops-test-kit does. golden.py is the other end.

It runs in the user's interpreter, so it needs only NumPy and works from Python 3.8 on. Requests and
answers are lines of JSON. Arrays lie in a file in memory, and are named by their place in it.
"""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import json
import os
import random
import sys
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

DUMP = 4
"""The file's descriptor, from kit/launcher/src/requests.cpp."""


def numpy_type(name: str) -> np.dtype[Any]:
    if name.startswith(("bfloat", "float8")):
        importlib.import_module("ml_dtypes")  # It teaches NumPy these names.
    return np.dtype(name)


def load(stored: Any) -> Any:
    """Here and in `store`, None and nested lists pass through."""
    if not isinstance(stored, dict):
        return stored and [load(one) for one in stored]
    if (strides := stored.get("strides")) and all(stored["shape"]):
        places = sum(map(np.multiply, np.indices(stored["shape"], sparse=True), strides))
        return load({**stored, "shape": [np.max(places) + 1], "strides": None})[places]
    array = np.empty(stored["shape"], numpy_type(stored["dtype"]))
    os.preadv(DUMP, [array.reshape(-1).view(np.uint8).data], stored["at"])
    return array


def store(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [store(one) for one in value]
    if value is None:
        return None
    array, at = _as_array(value), os.fstat(DUMP).st_size
    with open(DUMP, "r+b", closefd=False) as dump:
        dump.seek(at)
        dump.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return {"dtype": array.dtype.name, "shape": array.shape, "at": at}


def flat(value: Any) -> list[Any]:
    nested = isinstance(value, (list, tuple))
    return [leaf for one in value for leaf in flat(one)] if nested else [value]


def nested_like(model: list[Any], leaves: list[Any]) -> list[Any]:
    rest = iter(leaves)
    return [
        [next(rest, None) for _ in one] if isinstance(one, list) else next(rest, None)
        for one in model
    ]


def _as_array(value: Any) -> Any:
    if str(getattr(value, "dtype", "")) == "torch.bfloat16":
        value = value.float()
    return np.asarray(value.detach() if hasattr(value, "detach") else value)


def _as_torch(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return value and [_as_torch(one) for one in value]
    torch = importlib.import_module("torch")
    if value.dtype.name == "bfloat16":
        return torch.from_numpy(value.astype(np.float32)).bfloat16()
    return torch.from_numpy(value)


def _resolve(dotted: str) -> Any:
    first, *rest = dotted.split(".")
    found = importlib.import_module({"np": "numpy", "tf": "tensorflow"}.get(first, first))
    for name in rest:
        found = getattr(found, name)
    return found


def _parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # A function written in C.
        return {}


def _call(function: Any, arguments: list[Any], given: dict[str, Any], spare: dict[str, Any]) -> Any:
    """Passes what it takes of `given`, and what it cannot do without of `spare`."""
    parameters = _parameters(function)
    takes_any = any(one.kind == one.VAR_KEYWORD for one in parameters.values())
    keywords = {name: value for name, value in given.items() if takes_any or name in parameters}
    for name, one in list(parameters.items())[len(arguments) :]:
        if one.default is one.empty and name in spare:
            keywords.setdefault(name, spare[name])
    return function(*arguments, **keywords)


class Hooks:
    """What the files declare for one operator. Each public method answers a request."""

    def __init__(self, names: list[str], files: list[str]) -> None:
        self._names = names
        self._found: dict[str, Any] = {}
        self._failure: BaseException | None = None
        for file in map(Path, files):
            try:
                self._read(self._import(file))
            except (Exception, SystemExit) as error:  # It may be for another level of test.
                self._failure = self._failure or error

    def inputs(self, asked: dict[str, Any]) -> dict[str, Any]:
        function = self._found.get("customize_inputs")
        if function is None:
            if self._failure:
                raise self._failure
            return {"inputs": asked["inputs"]}
        inputs = load(asked["inputs"])
        made = _call(
            function, inputs, {**asked["attributes"], **asked["extras"]}, asked["defaults"]
        )
        leaves = flat(inputs if made is None else made)
        if len(leaves) != len(flat(inputs)):
            raise ValueError(f"it made {len(leaves)} inputs for {len(flat(inputs))}")
        return {"inputs": store(nested_like(inputs, leaves))}

    def check(self, asked: dict[str, Any]) -> dict[str, Any]:
        inputs = load(asked["inputs"])
        expected = flat(self._golden(inputs, asked))
        answer = {"tolerance": self._found.get("tolerance") or {}, "outputs": asked["outputs"]}
        if self._found.keys() & {"pre_compare", "compare"}:
            actual, expected = self._prepared(load(asked["outputs"]), expected)
            answer["outputs"] = store(actual)
            if "compare" in self._found:
                answer["objections"] = self._compared([*actual, *expected], inputs, asked)
        return {**answer, "expected": store(flat(expected))}

    def sizes(self, asked: dict[str, Any]) -> dict[str, Any]:
        expected = flat(self._golden(load(asked["inputs"]), asked))
        return {"sizes": [None if one is None else _as_array(one).size for one in expected]}

    def _golden(self, inputs: list[Any], asked: dict[str, Any]) -> Any:
        if "golden" not in self._found:
            raise self._failure or LookupError(f"it declares no kernel golden for {self._names[0]}")
        golden, attributes, defaults = self._found["golden"], asked["attributes"], asked["defaults"]
        if isinstance(golden, str):
            if golden.startswith("torch."):
                inputs = _as_torch(inputs)
            return _call(_resolve(golden), inputs, attributes, defaults)
        if isinstance(golden, type):
            named = {**dict(zip(asked["names"], inputs)), **attributes}  # noqa: B905
            return _call(_call(golden, [], named, defaults), [], named, defaults)
        return _call(golden, inputs, {**attributes, **asked["extras"]}, defaults)

    def _prepared(self, outputs: list[Any], results: list[Any]) -> tuple[list[Any], list[Any]]:
        """Both sides as these hooks take them: nested alike, and in the golden's shapes."""
        results = [None if one is None else np.array(_as_array(one)) for one in results]
        leaves = flat(outputs)
        for place, (ours, theirs) in enumerate(zip(leaves, results)):  # noqa: B905
            if ours is not None and theirs is not None and ours.size == theirs.size:
                leaves[place] = ours.reshape(theirs.shape)
        both = [*nested_like(outputs, leaves), *nested_like(outputs, results)]
        if "pre_compare" in self._found:
            both = list(self._found["pre_compare"](*both) or both)
        return both[: len(outputs)], both[len(outputs) :]

    def _compared(self, both: list[Any], inputs: list[Any], asked: dict[str, Any]) -> list[Any]:
        """For each output, why the golden's own comparison fails it, or None."""
        context = types.SimpleNamespace(
            api_name=self._names[0],
            testcase_name=asked["extras"]["testcase_name"],
            input_tensors=inputs,
            input_scalars=(),
            attributes=asked["attributes"],
            csv_fields=asked["cells"],
        )
        compare = self._found["compare"]
        wanted = {"compare_context": context} if "compare_context" in _parameters(compare) else {}
        return [
            None if one["pass"] else str(one.get("error_info") or f"precision {one['precision']}")
            for one in flat(compare(*both, **wanted))
        ]

    def _import(self, file: Path) -> dict[str, Any]:
        sys.path.insert(0, str(file.parent))
        spec = importlib.util.spec_from_file_location(f"opcov_golden_{file.stem}", file)
        assert spec is not None and spec.loader is not None
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return vars(module)

    def _read(self, module: dict[str, Any]) -> None:
        def declared(table: dict[str, Any]) -> Any:
            found = next((table[name] for name in self._names if name in table), None)
            if isinstance(found, str) and "." not in found and found not in module:
                raise NameError(f"it declares {found}, which it does not define")
            return module.get(found, found) if isinstance(found, str) else found

        for table, hook in (("__golden__", "golden"), ("__input__", "customize_inputs")):
            if function := declared(module.get(table, {}).get("kernel", {})):
                self._found.setdefault(hook, function)
        by_class = {
            name: module.get(f"{name.title().replace('_', '')}TestSpec") for name in self._names
        }
        by_class = {name: one for name, one in by_class.items() if one}
        for one in module.values():
            if isinstance(one, type) and isinstance(getattr(one, "__spec__", None), str):
                by_class[one.__spec__] = one  # type: ignore[attr-defined]
        # Every module has a `__spec__`, which only a golden replaces with a dictionary.
        listed = module["__spec__"] if isinstance(module["__spec__"], dict) else {}
        spec = declared({**by_class, **listed})
        for hook in ("golden", "customize_inputs", "tolerance", "pre_compare", "compare"):
            if getattr(spec, hook, None) is not None:
                self._found[hook] = getattr(spec, hook)


def _described(error: BaseException, files: list[str]) -> dict[str, Any]:
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, ModuleNotFoundError) and cause.name:
            return {"missing": cause.name.partition(".")[0], "python": sys.executable}
        cause = cause.__cause__
    frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename in files]
    place = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    return {"error": f"{type(error).__name__}{place}: {error}"}


def main() -> None:
    global DUMP
    del sys.path[0]  # Our own modules must not hide those beside the golden.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    # What a golden prints goes to the log, and is never read as a verdict.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    names, files, DUMP = json.loads(sys.argv[1])
    print("{}", file=answers, flush=True)
    hooks = None
    for line in requests:
        asked = json.loads(line)
        try:
            hooks = hooks or Hooks(names, files)
            random.seed(asked["seed"])
            np.random.seed(asked["seed"])
            answer = getattr(hooks, asked["request"])(asked)
        except (Exception, SystemExit) as error:
            answer = _described(error, files)
        print(json.dumps(answer, default=str), file=answers, flush=True)


if __name__ == "__main__":
    main()

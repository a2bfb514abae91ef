"""A mypy plugin for changed copies of our models, which pydantic leaves untyped."""

from collections.abc import Callable

from mypy.nodes import ARG_NAMED_OPT, ARG_STAR2
from mypy.plugin import MethodSigContext, Plugin
from mypy.types import CallableType, Instance


class Models(Plugin):
    def get_method_signature_hook(
        self, fullname: str
    ) -> Callable[[MethodSigContext], CallableType] | None:
        hooks = {"replace": _takes_fields, "save": _takes_fields, "model_copy": _refused}
        return hooks.get(fullname.rpartition(".")[2])


def _takes_fields(call: MethodSigContext) -> CallableType:
    signature = call.default_signature
    if not isinstance(call.type, Instance) or signature.arg_kinds != [ARG_STAR2]:
        return signature
    model = call.type.type
    if not model.has_base("opcov.support.storage.Model"):
        return signature
    names = list(model.metadata["pydantic-mypy-metadata"]["fields"])
    return signature.copy_modified(
        arg_names=names,
        arg_types=[model[name].type for name in names],
        arg_kinds=[ARG_NAMED_OPT] * len(names),
    )


def _refused(call: MethodSigContext) -> CallableType:
    call.api.fail("model_copy checks neither names nor types. Use replace().", call.context)
    return call.default_signature


def plugin(version: str) -> type[Plugin]:
    return Models

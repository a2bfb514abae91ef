"""A header's signatures as entries of `api.yaml`, with what the file adds to them."""

import re
from collections.abc import Set
from pathlib import Path
from typing import Any

from opcov.api import fields
from opcov.api.signatures import Signature, snake_case
from opcov.records.profiles import Profile
from opcov.support.errors import OpcovError


def entry_of(signature: Signature, reserved: Set[str]) -> dict[str, Any]:
    parameters: dict[str, Any] = {}
    for declared in signature.parameters:
        bare = re.sub(r"(?<=.)(Ref)?(Optional)?$", "", declared.name, count=1)
        name = snake_case(bare).lstrip("_")
        while name in reserved or name in parameters:
            name = "result_dtype" if name == "dtype" else f"{name}_arg"
        parameters[name] = {
            "kind": declared.kind,
            "c_type": declared.c_type,
            "aliases": [declared.name],
            "optional": "optional" in declared.name.lower() and declared.c_type.endswith("*"),
        }
    return {"header": signature.header, "parameters": parameters, "documented": False}


def with_rules(name: str, declared: dict[str, Any] | None, entry: Any, origin: str) -> Any:
    if declared is None:
        raise OpcovError(
            f"{origin}: no header of the operator declares {name}.",
            "Name its checkout with --repo, or give the API's `header` and all its `parameters`.",
        )
    parameters = dict(declared["parameters"])
    try:
        for key, added in fields.mapping(fields.mapping(entry).get("parameters") or {}).items():
            fields.check_keys({key: added}, list(parameters))
            more = fields.mapping(added)
            aliases = [*parameters[key]["aliases"], *fields.items(more.get("aliases", []))]
            parameters[key] = {**parameters[key], **more, "aliases": aliases}
    except ValueError as error:
        raise OpcovError(f"{origin}: {name}: {error}", "Correct that and try again.") from None
    return {**declared, "documented": True, **entry, "parameters": parameters}


def nothing_to_call(profile: Profile, root: Path | None, signatures: list[Signature]) -> OpcovError:
    where = f"{root / profile.directory} has no header that declares one" if root else ""
    reasons = [f"{one.api} cannot be called, because {one.problem}" for one in signatures]
    return OpcovError(
        f"The operator {profile.name} has no aclnn API: "
        f"{'; '.join(reasons) or where or 'there is no checkout with its headers'}.",
        f"Name its checkout with --repo, or describe the API in operators/{profile.name}/"
        "api.yaml, as docs/references.md shows.",
    )

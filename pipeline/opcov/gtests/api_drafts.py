"""Cases as tests of an API's first phase, with upstream's OP_API_UT."""

import re
from dataclasses import dataclass

from opcov.api.description import RESULT_POINTERS, TENSORS, Description, Parameter
from opcov.api.dtypes import ALL_DTYPES, Category
from opcov.cases.model import ANY_REFUSAL, ANY_STATUS, Argument, Case, Scalar, Tensor, Text
from opcov.codegen import cpp, snippets
from opcov.gtests.drafts import RECORDED, Answer, Draft, call, shape_traits

_STATUSES = {
    0: "ACLNN_SUCCESS",
    161001: "ACLNN_ERR_PARAM_NULLPTR",
    161002: "ACLNN_ERR_PARAM_INVALID",
    561000: "ACLNN_ERR_INNER",
    561103: "ACLNN_ERR_INNER_NULLPTR",
}
_ARRAYS = {
    "int_array": ("IntArrayDesc", "int64_t"),
    "float_array": ("FloatArrayDesc", "float"),
    "bool_array": ("BoolArrayDesc", "bool"),
}
_PLAIN = {"int": "int64_t", "float": "double", "bool": "bool"}
# The macro finds its helpers by the arguments' types, so one of them must be ACL's.
_NULLS: dict[str, str] = {
    **dict.fromkeys(map(str, TENSORS), "(aclTensor*)nullptr"),
    **{f"{kind}_list": "(aclTensorList*)nullptr" for kind in TENSORS},
    "scalar": "(aclScalar*)nullptr",
}
_FIRST_PHASE = "ut.TestGetWorkspaceSize(&workspaceSize)"
# The body's own variables, and those words of C++ that a header's parameter may turn into.
_TAKEN = re.compile("ut|soc|probe|chip|workspaceSize|op|and|or|not|xor|default|new|operator|signed")


@dataclass(frozen=True, kw_only=True)
class ApiDraft(Draft):
    kind = "api"
    probe = f"opcov::Record({_FIRST_PHASE});"
    case: Case

    def checks(self, answer: Answer, *, on_own_chip: bool) -> list[str]:
        expected = self.case.status
        promised = on_own_chip and not self.case.recorded and expected != ANY_STATUS
        if promised and expected == ANY_REFUSAL and answer.status:
            return [f"EXPECT_NE({_FIRST_PHASE}, ACLNN_SUCCESS);"]
        if promised and answer.status != expected:
            raise ValueError(f"it returns {answer.status} there, which its case does not expect")
        check = f"EXPECT_EQ({_FIRST_PHASE}, {_STATUSES.get(answer.status, answer.status)});"
        return [check if promised else f"{check} {RECORDED}"]


def api_draft(description: Description, case: Case) -> ApiDraft:
    if case.args.keys() & set(RESULT_POINTERS):
        raise ValueError("the framework passes workspaceSize and executor itself")
    setup: list[str] = []
    inputs: list[str] = []
    outputs: list[str] = []
    for name, parameter in description.apis[case.api].parameters.items():
        argument, variable = case.args[name], _variable(name)
        # The macro converts nothing after its OUTPUT, so that takes all that follows an output.
        passed = outputs if outputs or parameter.kind.startswith("output") else inputs
        passed.append(_NULLS.get(parameter.kind, "nullptr") if argument is None else variable)
        setup += _declaration(variable, parameter, argument)
    groups = [f"INPUT({', '.join(inputs)})", f"OUTPUT({', '.join(outputs)})"]
    setup += ["", *call("auto ut = OP_API_UT(", [case.api, *groups]), "uint64_t workspaceSize = 0;"]
    tensors = case.all_tensors.values()
    traits = [
        *(tensor.dtype for tensor in tensors),
        *(word for tensor in tensors for word in _traits(tensor)),
        *(f"null_{name}" for name, argument in case.args.items() if argument is None),
    ]
    distinct = tuple(dict.fromkeys(traits))
    return ApiDraft(
        origin=case.name,
        setup=setup,
        subject=case.api,
        traits=distinct,
        oddity=len(distinct) + sum(tensor.count for tensor in tensors).bit_length() / 16,
        required=not case.found_by,
        case=case,
    )


def _variable(name: str) -> str:
    camel = cpp.camel_case(name)
    return f"{camel}Arg" if _TAKEN.fullmatch(camel) else camel


def _declaration(variable: str, parameter: Parameter, argument: Argument) -> list[str]:
    match argument:
        case None:
            return []
        case Tensor():
            return call(f"auto {variable} = TensorDesc(", _tensor(argument))
        case Scalar():
            return _scalar(variable, argument)
        case Text():
            return [f"char {variable}[] = {cpp.string(argument.value)};"]
        case str():
            return [f"aclDataType {variable} = {cpp.dtype(argument)};"]
        case int() | float():
            return [f"{_PLAIN[parameter.kind]} {variable} = {cpp.number(argument)};"]
    if parameter.kind in _ARRAYS:
        array, element = _ARRAYS[parameter.kind]
        items = [cpp.number(item) for item in argument if isinstance(item, int | float)]
        return call(f"auto {variable} = {array}(std::vector<{element}>{{", items or [""], "});")
    members = [f"TensorDesc({', '.join(_tensor(m))})" for m in argument if isinstance(m, Tensor)]
    if not members or len(members) < len(argument):
        raise ValueError("the framework has lists only of one or more tensors")
    if len(set(members)) == 1:
        return call(f"auto {variable} = TensorListDesc(", [str(len(members)), members[0]])
    return call(f"auto {variable} = TensorListDesc({{", members, "});")


def _tensor(tensor: Tensor) -> list[str]:
    words = [cpp.numbers(tensor.shape), cpp.dtype(tensor.dtype), cpp.layout(tensor.format)]
    if _is_view(tensor) or tensor.storage_shape:
        strides, storage = snippets.view_of(tensor)
        words += [cpp.numbers(strides), str(tensor.offset), cpp.numbers(storage)]
    return words


def _scalar(variable: str, scalar: Scalar) -> list[str]:
    dtype = ALL_DTYPES[scalar.dtype]
    stored, value = snippets.stored_scalar(scalar)
    if dtype.name == "float16":
        value = cpp.number(float(scalar.value.real))
        return [f"auto {variable} = ScalarDesc(static_cast<float>({value}), ACL_FLOAT16);"]
    if dtype.is_plain and dtype.name != "bfloat16" and dtype.category < Category.COMPLEX:
        return [f"auto {variable} = ScalarDesc(static_cast<{stored}>({value}));"]
    # ScalarDesc lacks the other dtypes. The macro destroys this one as it does its own.
    made = f"aclCreateScalar(&{variable}Value, {cpp.dtype(dtype.name)})"
    return [f"{stored} {variable}Value = {value};", f"aclScalar* {variable} = {made};"]


def _is_view(tensor: Tensor) -> bool:
    return bool(tensor.strides or tensor.offset or tensor.storage)


def _traits(tensor: Tensor) -> list[str]:
    layout = [] if tensor.format == "ND" else [tensor.format.lower()]
    return [*shape_traits(tensor.shape), *layout, *(["view"] if _is_view(tensor) else [])]

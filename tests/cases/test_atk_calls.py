"""ATK cases list the reference's inputs with the API's, and leave the outputs to a script."""

import json

import pytest

from opcov.cases.loading import load_cases
from opcov.records.profiles import Profile


@pytest.fixture
def read(tmp_path):
    """`read(api, parameters, *inputs)` loads one case of an API with that signature."""

    def load(api, parameters, *inputs, comment=""):
        (tmp_path / "op/op_api").mkdir(parents=True)
        declared = parameters.replace("T ", "const aclTensor* ").replace("I ", "aclIntArray* ")
        (tmp_path / "op/op_api/aclnn_op.h").write_text(
            f"/* {comment} */\naclnnStatus aclnn{api}GetWorkspaceSize({declared}, "
            "uint64_t* workspaceSize, aclOpExecutor** executor);"
        )
        (tmp_path / "a.json").write_text(json.dumps([{"aclnn_name": api, "inputs": inputs}]))
        return load_cases(
            tmp_path / "a.json", Profile(name="op", title="Op", directory="op"), tmp_path
        )

    return load


def tensor(name, *shape, **more):
    given = {"name": name, "type": "tensor", "dtype": "fp16", "shape": shape}
    return given | {"range_values": [-1, 1], **more}


def attr(name, value, dtype="int"):
    return {"name": name, "type": "attr", "dtype": dtype, "range_values": value}


def ints(name, *values):
    return [attr(name, value) | {"type": "attrs"} for value in values]


def test_extra_inputs_take_no_parameters_place(read):
    loaded = read(
        "Op",
        "T self, I outputSize, double scales, T out",
        tensor("input", 2, 1, 3),
        attr("mode", "nearest", "string"),
        attr("kernelType", 2),
        ints("outputSize_int", 6),
        attr("scalesH_double", 2, "double"),
        attr("format", "NCL", "string"),
    )
    args = loaded.cases[0].args
    assert (args["output_size"], args["scales"]) == ((6,), 2)
    assert (args["out"].shape, args["out"].format, args["self"].format) == ((2, 1, 6), "NCL", "NCL")
    assert "`mode`" in loaded.remarks[0] and "`kernelType`" in loaded.remarks[1]


@pytest.mark.parametrize(
    ("given", "size", "scale"), [(ints("size", 7), 7, 0), (attr("scale_factor", 1.5), 4, 1.5)]
)
def test_the_gradient_of_an_interpolation(read, given, size, scale):
    loaded = read(
        "OpBackward",
        "T gradOut, I outputSize, I inputSize, double scales, T out",
        tensor("input", 2, 1, 3),
        given,
        ints("outputSize_int", 9),
        ints("intputSize_int", 9, 9, 9),
        attr("scales_double", 9, "double"),
    )
    args = loaded.cases[0].args
    assert (args["grad_out"].shape, args["output_size"]) == ((2, 1, size), (size,))
    assert (args["input_size"], args["out"].shape) == ((2, 1, 3), (2, 1, 3))
    assert (args["scales"], loaded.remarks) == (scale, ())


def test_an_output_list_mirrors_the_input_list(read):
    members = [tensor("x", 4, type="tensors"), tensor("x", 2, 3, type="tensors", dtype="int32")]
    (case,) = read("Op", "const aclTensorList* x, const aclTensorList* out", members).cases
    assert [(one.shape, one.dtype) for one in case.args["out"]] == [
        ((4,), "float16"),
        ((2, 3), "int32"),
    ]


def test_forms_of_values(read):
    (case,) = read(
        "Op",
        "T x, T a, T b, T cOptional, T d, uint64_t padding, T out",
        tensor("x", 4, range_values="(0, 1)"),
        tensor("a", 4, range_values="default"),
        tensor("b", 4, range_values=["null"]),
        tensor("c"),
        tensor("d", 4, range_values=[1, 2, 3]),
        attr("padding", -1),
    ).cases
    args = case.args
    assert (args["x"].values.numbers, args["d"].values.kind) == ((0, 1), "repeat")
    assert (args["a"], args["b"], args["c"], args["padding"]) == (None, None, None, 2**64 - 1)


def test_a_comment_tells_an_input_that_is_not_const(read):
    (case,) = read(
        "Op",
        "T x, aclTensor* labels, aclTensor* loss",
        tensor("x", 4),
        tensor("labels", 4),
        comment="@param [in] labels: 标签\n @param [out] loss: 损失",
    ).cases
    assert case.args["labels"].values and not case.args["loss"].values


WINDOW = [ints("stride", 2, 2), ints("padding", 1, 0)]


@pytest.mark.parametrize(
    ("api", "parameters", "inputs", "shapes"),
    [
        (
            "Convolution",
            "T input, T weight, I stride, I padding, T out",
            [tensor("input", 1, 3, 8, 9), tensor("weight", 5, 3, 3, 3), *WINDOW],
            [(1, 5, 4, 4)],
        ),
        (
            "Pool2d",
            "T self, I kernelSize, I stride, I padding, bool ceilMode, T out",
            [tensor("x", 3, 8, 9), ints("kernelSize", 2), *WINDOW, attr("ceil", True, "bool")],
            [(3, 5, 5)],
        ),
        ("Matmul", "T a, T b, T out", [tensor("a", 7, 2, 3), tensor("b", 3, 5)], [(7, 2, 5)]),
        (
            "Norm",
            "T x, T gamma, T yOut, T rstdOut",
            [tensor("x", 2, 3, 4), tensor("gamma", 3, 4)],
            [(2, 3, 4), (2, 1, 1)],
        ),
        (
            "OpBackward",
            "T gradOutput, T self, T weight, T gradInputOut, T gradWeightOut",
            [tensor("gradOutput", 1), tensor("self", 2, 3), tensor("weight", 3)],
            [(2, 3), (3,)],
        ),
    ],
)
def test_the_usual_relations_give_the_outputs(read, api, parameters, inputs, shapes):
    (case,) = read(api, parameters, *inputs).cases
    assert case.guessed and [t.shape for t in case.tensors.values() if not t.values] == shapes

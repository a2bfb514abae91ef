"""The forms in which ops-test-kit lets a golden be written, and the rules that judge its answer."""

import os
import sys
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.api.patterns import read_pattern
from opcov.api.tolerances import Tolerance
from opcov.cases.importers import ttk
from opcov.goldens import checking, worker
from opcov.goldens.golden import Golden, NoReferenceError
from opcov.goldens.rows import Row, drawn
from opcov.precision.comparison import compare
from opcov.precision.formats import FP16, FP32, named
from opcov.projects.goldens import golden_files
from opcov.targets.host.kernels.launcher import LaunchRecord
from opcov.targets.host.op_def import Attribute, OpDef, Operand

BF16 = named("bfloat16")
X = np.array([[1, -2, 3], [4, 5, -6]], np.float32)


def operand(name, presence="required", **fields):
    flags = ("any_dtype", "any_format", "value_dependent", "auto_contiguous", "scalar")
    plain = dict.fromkeys((*flags, "scalar_list"), False) | {"dtypes": (), "formats": ()}
    return Operand(name=name, presence=presence, dtype_follows="", version=0, **plain | fields)


SCALE = OpDef(
    type="ScaleV2",
    inputs=(operand("x"), operand("bias", "optional")),
    outputs=(operand("y"),),
    attributes=(
        Attribute(name="factor", type="float", required=True, default=None, version=0),
        Attribute(name="negate", type="bool", required=False, default=False, version=0),
    ),
    socs={},
)


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Judges y against a golden, for a launch with x and the factor 2."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPCOV_GOLDEN_PYTHON", sys.executable)
    monkeypatch.setattr(worker, "DUMP", os.memfd_create("dump"))
    assets = tmp_path / "op/tests/assets"
    assets.mkdir(parents=True)

    def check(source, y=2 * X, x=X, **view):
        (assets / "golden.py").write_text("import numpy as np\n" + textwrap.dedent(source))

        def record(array):
            shapes = {"shape": array.shape, "storage_shape": array.shape}
            return {"dtype": array.dtype.name, "format": "ND", "origin_format": "NCL", **shapes}

        launch = LaunchRecord(
            type="ScaleV2", chip="ascend910b", inputs=[record(x) | view, None],
            outputs=[record(y)], attributes=[2.0], tiling={"key": 0, "blocks": 1, "data": ""},
        )  # fmt: skip
        sides = {"inputs": x, "outputs": y}
        dumped = {side: [(worker.store(one)["at"], one.nbytes)] for side, one in sides.items()}
        golden = Golden(["scale_v2"], golden_files(tmp_path / "op"))
        try:
            return checking.check(
                golden, SCALE, launch, dumped | {"shapes": []}, checking.RowFacts()
            )
        finally:
            golden.close()

    yield check
    os.close(worker.DUMP)


FORMS = {
    "table": """
        __golden__ = {"aclnn": {"aclnnScale": "other"}, "kernel": {"scale_v2": "scale"}}
        def scale(x, bias, *, factor, negate, **kwargs):
            assert bias is None and negate is False
            assert kwargs["input_dtypes"] == ["float32", None]
            assert kwargs["output_ori_formats"] == ["NCL"]
            assert kwargs["short_soc_version"] == "Ascend910B"
            print("[FAIL] this is no verdict")
            return x * factor
        """,
    "spec by name, with no room for extras": """
        __spec__ = {"scale_v2": "Spec"}
        class Spec:
            def golden(x, bias, *, factor):
                x *= factor
                return [x]
        """,
    "spec by its class's name, with a class as golden": """
        class ScaleV2TestSpec:
            class golden:
                def __init__(self, factor):
                    self.factor = factor
                def __call__(self, x):
                    return (x.astype(np.float64).ravel() * self.factor,)
        """,
    "its own comparison": """
        class ScaleV2TestSpec:
            def golden(x, bias, **kwargs):
                return [x]
            def pre_compare(ours, theirs):
                return ours / 2, theirs
            def compare(ours, theirs):
                return {"pass": (ours == theirs).all(), "precision": 0, "error_info": "not equal"}
        """,
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_tells_right_from_wrong(check, form, tmp_path):
    assert check(FORMS[form]) == []
    wrong = 2 * X
    wrong[1, 1:] += 1
    (mismatch,) = check(FORMS[form], wrong)
    if form == "its own comparison":
        assert mismatch.message.endswith("fails y: not equal")
    else:
        assert (mismatch.output, mismatch.byte) == ("y", 16)
        assert mismatch.message.startswith("y[1, 1] is 11, and the golden's is 10. ")
        assert "(largest error 1, relative 0.1, ULP 1.04858e+06, cosine 0.99" in mismatch.message
    assert [path.name for path in (tmp_path / "op/tests/assets").iterdir()] == ["golden.py"]


def test_a_golden_may_import_its_neighbours_and_take_bfloat16(check, tmp_path):
    (tmp_path / "op/tests/assets/rows.py").write_text("def double(x, bias): return x + x\n")
    (tmp_path / "op/tests/assets/script.py").write_text("raise SystemExit('never imported')\n")
    source = 'from rows import double\n__golden__ = {"kernel": {"scale_v2": "double"}}'
    assert check(source, (2 * X).astype(BF16), X.astype(BF16)) == []


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("import absent_framework.nn", f"needs absent_framework. Install .* for {sys.executable}"),
        ("return 1 / 0", "failed with ZeroDivisionError at golden.py:4: division by zero"),
        ("import os; os.abort()", "the golden ended its interpreter"),
        ("return None", "the golden returned nothing"),
        ("return x[0]", r"y has the shape \[2, 3\], and the golden's \[3\]"),
    ],
)
def test_a_golden_with_no_answer_says_why(check, body, reason):
    with pytest.raises(NoReferenceError, match=reason):
        check(f'__golden__ = {{"kernel": {{"scale_v2": "f"}}}}\ndef f(x, bias):\n    {body}\n')


def passes(actual, expected, rule=None, of_row=None):
    policy = checking.policy_for(actual.dtype, rule or {}, of_row)
    return compare(actual, expected, policy).passed


def test_the_goldens_rule_comes_before_the_rows_and_that_before_the_mixed_one():
    expected = np.linspace(1, 2, 1000)
    near, tight = (expected * (1 + 5e-4)).astype(FP32), Tolerance(rtol=1e-4)
    assert passes(near, expected)
    assert not passes(near, expected, of_row=tight)
    assert not passes(near, expected, {"standard": "cross_check"}, tight)
    assert passes(near, expected, {"standard": "mix_tolerance"}, tight)
    assert not passes(near, expected, {"standard": "mix_tolerance", "rtol": 1e-4})
    assert not passes(near, expected, {"standard": "stat_rel_err"})
    assert passes(near, expected, {"standard": "stat_rel_err", "threshold": 1e-3})
    assert not passes(near, expected, {"standard": "binary_equal"})
    whole = np.arange(100, dtype=np.int8)
    assert not passes(whole + 1, whole, of_row=Tolerance(atol=1))
    assert passes(whole + 1, whole, {"standard": "quant"})


def test_an_attribute_has_the_opdefs_spelling_and_any_other_keeps_its_own():
    attribute = Attribute(name="N", type="int", required=True, default=1, version=0)
    cells = {"testcase_name": "a", "input_shapes": "((2,),)", "input_dtypes": "float32"}
    cells |= {"output_shapes": "((2,),)", "output_dtypes": "float32"}
    for given_as in "Nn":
        attributes = {"attributes": f"{{'{given_as}': 2, 'Spare': 3}}"}
        row = Row(cells | attributes, [SCALE.replace(attributes=(attribute,))])
        assert row.facts.attributes == {"N": 2, "Spare": 3}


@pytest.mark.parametrize(("given", "length"), [("{}", 3), ("{'N': 2}", 2), ("{'N_in__': 2}", 2)])
def test_the_length_of_a_list_is_the_default_for_n(given, length):
    attribute = Attribute(name="N", type="int", required=False, default=1, version=0)
    cells = {"testcase_name": "a", "input_shapes": "(((2,), (2,), (2,)),)", "attributes": given}
    cells |= {"input_dtypes": "float32", "output_shapes": "((6,),)", "output_dtypes": "float32"}
    joined = SCALE.replace(inputs=(operand("x", presence="dynamic"),), attributes=(attribute,))
    assert Row(cells, [joined]).attributes == [length]


@pytest.mark.parametrize(("layout", "shape"), [("ND", (5, 3)), ("FRACTAL_NZ", (1, 1, 16, 16))])
def test_shape_inference_says_nothing_of_a_blocked_shape(layout, shape):
    cells = {"testcase_name": "a", "input_shapes": "((5, 3),)", "input_dtypes": "float32"}
    cells |= {"output_shapes": "((1, 1, 16, 16),)", "output_dtypes": "float32"}
    row = Row(cells | {"output_formats": layout}, [SCALE.replace(attributes=())])
    row.reshape([(5, 3)], None, "ascend950")
    assert row.outputs[0].shape == shape


@pytest.mark.parametrize(("given", "taken"), [("float32", "int32"), ("int64", "int64")])
def test_a_constant_index_has_a_dtype_that_the_opdef_lists(given, taken):
    axis = operand("axis", dtypes=("INT32", "INT64"))
    cells = {"testcase_name": "a", "input_shapes": "((2,), (1,))", "attributes": "{'axis': 3}"}
    cells |= {"input_dtypes": f"('float32', '{given}')", "input_ori_shapes": "((2,), (7,))"}
    cells |= {"output_shapes": "((2,),)", "output_dtypes": "float32"}
    row = Row(cells, [SCALE.replace(inputs=(operand("x"), axis), attributes=())])
    assert [one.dtype for one in row.inputs] == ["float32", taken]
    assert row.host_values() == [None, [3]]
    assert row.inputs[1].ori_shape is None


def test_the_older_form_gets_its_lists_and_its_constants_back():
    older = {
        "stc_inputs": "((2,), (3,), (4,))",
        "dyn_inputs": "((-1,), (-1,), (1,), (-1,))",
        "stc_input_dtypes": "('int8',)",
        "dyn_input_dtypes": "('int8', 'int8', 'int64', 'int8')",
        "stc_input_as_list_distribution": "(2, 0, 0)",
        "const_input_indexes": "(2,)",
    }
    (first, second), constant, last = ttk.read_row(ttk.in_current_form(older)).inputs
    assert [(one.shape, one.dtype) for one in (first, second, constant, last)] == [
        *(((2,), "int8"), ((3,), "int8"), ((1,), "int64"), ((4,), "int8"))
    ]


def test_a_scalar_reaches_the_golden_with_one_axis(check):
    source = """
        class ScaleV2TestSpec:
            def golden(x, bias, factor):
                return x[0] * factor
        """
    assert check(source, y=np.array(6, FP32), x=np.array(3, FP32)) == []


@pytest.mark.parametrize(
    ("shape", "strides", "viewed"),
    [((2, 3), (3, 1), X), ((3, 2), (1, 3), X.T), ((2, 2), (3, 2), X[:, ::2])],
)
def test_a_view_reaches_the_golden_as_the_caller_sees_it(check, shape, strides, viewed):
    source = """
        class ScaleV2TestSpec:
            def golden(x, bias, factor):
                return x.sum(axis=1)
        """
    view = {"x": X.ravel(), "shape": shape, "strides": strides}
    assert check(source, y=viewed.sum(axis=1), **view) == []
    assert check(source, y=viewed.sum(axis=1) + 1, **view) != []


def test_a_bool_matches_any_integer_of_the_same_truth(check):
    source = """
        class ScaleV2TestSpec:
            def golden(x, bias, factor):
                return np.maximum(x, 0).astype("int8")
        """
    assert check(source, y=X > 0) == []
    assert check(source, y=X > 1) != []


def test_a_row_that_lets_every_element_miss_has_no_tolerance():
    row = {"input_shapes": "((2,),)", "input_dtypes": "float32"}
    assert ttk.read_row(row | {"precision_tolerances": "((0.1, 1),)"}).tolerances == ()
    assert (
        ttk.read_row(row | {"precision_tolerances": "((0.1, 0.5),)"}).tolerances[0].fraction == 0.5
    )


@pytest.mark.parametrize(
    ("scale", "changes", "first"),
    [
        (1, {7: 0.005}, None),
        (1, dict.fromkeys(range(5, 16), 0.005), 5),
        (1, {3: 0.005, 900: 0.02}, 900),
        (1, {900: np.nan}, 900),
        (1e6, dict.fromkeys(range(1000), 0.125), None),
    ],
)
def test_the_mixed_tolerance_lets_a_few_elements_miss_by_a_little(scale, changes, first):
    expected = np.full(1000, scale, FP32)
    actual = expected.copy()
    actual[list(changes)] += np.array(list(changes.values()), FP32)
    result = compare(actual, expected, "mixed")
    assert (result.passed, result.first and result.first.position[0]) == (first is None, first)


@given(
    dtype=st.sampled_from([FP16, BF16, FP32, *map(np.dtype, ["int8", "uint16", "int64"])]),
    low=st.integers(0, 50),
    width=st.integers(1, 50),
    size=st.integers(6, 600),
)
def test_drawn_values_keep_to_their_range_and_hold_its_numbers(dtype, low, width, size):
    pattern = read_pattern({"random": [low, low + width], "first": [120]})
    values = drawn(pattern, dtype, [size], np.random.default_rng(size))
    assert values.dtype == dtype
    listed = set(values.astype(float))
    assert {low, low + width, 120} <= listed
    assert all(low <= one <= low + width for one in listed - {120})


def test_a_declared_golden_that_is_not_defined_is_no_missing_module(check):
    with pytest.raises(NoReferenceError, match="declares scale_golden, which it does not define"):
        check('__golden__ = {"kernel": {"scale_v2": "scale_golden"}}\ndef scale(x, bias): pass')


def test_a_constant_that_an_output_overwrites_is_on_the_device():
    cells = {"testcase_name": "a", "input_shapes": "((1,), (1,))", "input_dtypes": "int64"}
    cells |= {"attributes": "{'step': 3, 'y': 5}", "output_shapes": "((1,),)"}
    in_place = SCALE.replace(inputs=(operand("step"), operand("y")), attributes=())
    assert Row(cells | {"output_dtypes": "int64"}, [in_place]).host_values() == [[3], None]

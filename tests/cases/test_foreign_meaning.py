"""Whatever changes the meaning of another tool's case is honoured, or named as a reason."""

import json
import shutil
import sys
from pathlib import Path

import openpyxl
import pytest

from opcov.api.patterns import Pattern
from opcov.api.tolerances import Tolerance
from opcov.cases.importers.ttk import TtkTensor, read_row
from opcov.cases.loading import load_cases, upstream_cases
from opcov.cases.model import ANY_REFUSAL, Tensor
from opcov.records.profiles import Profile
from opcov.support import resources
from opcov.support.errors import OpcovError

FIXTURES = Path(__file__).parents[1] / "fixtures"
MIN_MAX = Profile(name="min_max", title="MinMax", directory="math/min_max")
TTK = {
    "testcase_name": "row",
    "api_name": "aclnnMix",
    "tensor_view_shapes": "(((2, 3), (1, 3)), None, (2, 3), (2, 3))",
    "tensor_dtypes": "(('fp16', 'int8'), None, 'fp16', 'int64')",
    "scalar_dtypes": "('int32',)",
    "attributes": "{'shape': (4, -1), 'offset': +1, 'seed': 2, 'keepdim': True, 'eps': 0.5}",
}


@pytest.fixture
def ttk(tmp_path, mixer):
    """Reads a workbook with a plain row, and one with these cells."""

    def read(**cells):
        rows = [TTK, TTK | cells]
        book = openpyxl.Workbook()
        book.active.append(["用例表"])
        book.active.append(list(rows[1]))
        for row in rows:
            book.active.append([row.get(column) for column in rows[1]])
        book.save(tmp_path / "cases.xlsx")
        return load_cases(tmp_path / "cases.xlsx", mixer, FIXTURES, "ascend910b3")

    return read


def test_a_ttk_workbook_with_lists(ttk):
    suite = ttk(priority=1, multicore_tail=True)
    args = suite.cases[1].args
    usual = Pattern("random", (-2, 2))
    assert args["tensors"] == (Tensor((2, 3), "float16", usual), Tensor((1, 3), "int8", usual))
    assert (args["bias"], args["shape_arg"], args["offset_arg"]) == (None, (4, -1), 1)
    assert args["alpha"].dtype == "int32" and -2 <= args["alpha"].value <= 2
    assert "multicore_tail" in suite.remarks[0] and "priority" not in suite.remarks[0]


def test_ttk_ranges_and_views(ttk):
    first, second = (
        ttk(
            input_data_ranges="(((-1, 1, 77, nan), (None, 9)),)",
            tensor_view_strides="(((1, 2), None), None, None, None)",
            tensor_storage_shapes="(((4, 5), None), None, None, None)",
            tensor_formats="('NCHW',)",
        )
        .cases[1]
        .args["tensors"]
    )
    assert repr(first.values) == repr(Pattern("random", (-1, 1), first=(77, float("nan"))))
    assert (first.strides, first.storage_shape, first.format) == ((1, 2), (4, 5), "NCHW")
    assert (second.values.numbers, second.strides) == ((-2, 9), None)


def test_ttk_ranges_count_outputs_and_are_padded_with_the_default(load):
    text = "api_name;tensor_view_shapes;tensor_dtypes;scalar_dtypes;input_data_ranges\n"
    text += "aclnnAdd;((2,), (2,), (2,));('fp32',);('fp32',);"
    for ranges, expected in (("((5, 6),)", (5, 6)), ("((5, 6), None, (7, 8))", (-2, 2))):
        (case,) = load(text + ranges, "add", ".csv").cases
        assert case.args["other"].values.numbers == expected


def test_ttk_defaults_and_further_attributes(ttk):
    loaded = ttk(
        attributes="{'offset': 1, 'seed': 2, 'keepdim': True, 'eps': 0.5, 'transposeX': True}",
        attributes2="{'seed': 3}",
        scalar_data_ranges="((1, 1), (None, None))",
    )
    args = loaded.cases[1].args
    assert (args["seed"], args["shape_arg"], args["alpha"].value) == (3, None, 1)
    assert "1 case(s): ignored `transposeX`" in loaded.remarks[0]


def test_a_row_with_no_data_for_its_dtype_only_plans(ttk):
    loaded = ttk(tensor_dtypes="('float8_e5m2',)")
    assert [case.plan for case in loaded.cases] == [False, True]
    assert "only the first phase" in loaded.remarks[0]


def test_a_kernel_row_is_read_without_an_api():
    row = read_row(
        {
            "input_shapes": "((1, 1, 2, 2, 16), None, ((3,), (4,)))",
            "input_dtypes": "('fp16', None, 'int32')",
            "input_formats": "('NC1HWC0', 'ND')",
            "input_ori_shapes": "((1, 3, 2, 2), None)",
            "input_data_ranges": "((0, 1), None)",
            "output_shapes": "((2,), (3,))",
            "output_dtypes": "('fp32',)",
            "precision_tolerances": "((0.1, 0), (0.2, 0.5))",
        }
    )
    x, absent, listed = row.inputs
    assert (x.format, x.ori_shape, x.values.numbers) == ("NC1HWC0", (1, 3, 2, 2), (0, 1))
    assert absent is None and listed[1] == TtkTensor(
        (4,), "int32", "ND", Pattern("random", (-2, 2))
    )
    assert row.outputs == (TtkTensor((2,), "float32"), TtkTensor((3,), "float32"))
    assert [tolerance.rtol for tolerance in row.tolerances] == [0.1, 0.2]


def test_a_frameworks_table_is_named(load):
    with pytest.raises(OpcovError, match="framework"):
        load("api_name;tensor_view_shapes\ntorch.cumsum;((2,),)", suffix=".csv")


def test_a_ttk_attribute_gives_a_tensors_values(load):
    text = "api_name;tensor_view_shapes;tensor_dtypes;attributes\n"
    text += "aclnnCumsum;((2, 1), (2, 1));('int8',);{'self': [[5], [6]]}"
    assert load(text, suffix=".csv").cases[0].args["self"].values == Pattern("literal", (5, 6))


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("manual_tensor_binaries", "('x.bin',)"),
        ("manual_golden_binaries", "('y.bin',)"),
        ("batch_axis", "(0,)"),
        ("soc_series", "('Ascend950',)"),
        ("soc_series", "-Ascend910B"),
        ("output_inplace_indexes", "(0,)"),
        ("output_tensor_indexes", "(0,)"),
        ("precision_tolerances", "((0.1, 0), (0.2, 0))"),
    ],
)
def test_a_ttk_column_is_the_reason(ttk, column, cell):
    (left_out,) = ttk(**{column: cell}).left_out
    assert f"line 4 (row), field `{column}`" in left_out


def test_a_ttk_row_for_this_chip_is_kept(ttk):
    assert not ttk(soc_series="('Ascend910B', '-Ascend310P')", manual_tensor_binaries="()").left_out


def test_a_kernels_original_layout_is_not_dropped(load):
    text = "op_name;input_shapes;input_dtypes;input_ori_shapes;output_shapes;output_dtypes\n"
    text += "cumsum;((6,),);('fp16',);((6,),);ELEWISE;('fp16',)\n"
    suite = load(text + "cumsum;((6,),);('fp16',);((2, 3),);ELEWISE;('fp16',)", suffix=".csv")
    assert suite.cases[0].args["out"] == Tensor((6,), "float16")
    assert "`input_ori_shapes`" in suite.left_out[0]


def attribute(name, values, **more):
    return {"name": name, "type": "attr", "dtype": "int", "range_values": values, **more}


def atk(number=0, tensor=(), extra=(), **more):
    first = {"name": "input", "type": "tensor", "dtype": "fp32", "shape": [2, 3, 4]}
    inputs = [
        first | {"range_values": [-1, 1], **dict(tensor)},
        [attribute("dim", [-2, 1]), attribute("dim", 2)],
        attribute("keepdim", False),
        *extra,
    ]
    return {"id": number, "aclnn_name": "MinMax", "inputs": inputs, **more}


@pytest.fixture
def read_atk(tmp_path):
    def read(*entries):
        (tmp_path / "atk.json").write_text(json.dumps(entries))
        return load_cases(tmp_path / "atk.json", MIN_MAX, resources.SAMPLE)

    return read


def test_atk_draws_attributes_and_reads_lists(read_atk):
    cases = read_atk(*map(atk, range(40))).cases
    assert {case.args["dims"] for case in cases} == {(-2, 2), (-1, 2), (0, 2), (1, 2)}
    reduced = next(case for case in cases if case.args["dims"] == (0, 2))
    assert reduced.guessed and reduced.args["max_out"] == Tensor((3,), "float32")


def test_atk_keeps_formats_ranges_standards_and_errors(read_atk):
    layouts = attribute("format", "NCL_ND_NCL", dtype="non_param")
    own, shared, strict = read_atk(
        atk(tensor={"format": ["NCHW"], "range_values": ["-inf", "inf"]}),
        atk(extra=[layouts]),
        atk(standard={"acc": "md5"}, expected_error_msg="no"),
    ).cases
    assert (own.args["self"].format, own.args["min_out"].format) == ("NCHW", "ND")
    assert own.args["self"].values.numbers == (-sys.float_info.max, sys.float_info.max)
    assert [tensor.format for tensor in shared.tensors.values()] == ["NCL", "ND", "NCL"]
    assert (strict.tolerance, strict.status) == (Tolerance("rounded"), ANY_REFUSAL)


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        (atk(backward=True), "`backward`"),
        (atk(tensor={"outlier_values": [9]}), "outlier_values"),
        (atk(tensor={"range_values": {"name": "poisson", "mean": 1, "std": 1}}), "poisson"),
        (atk(tensor={"range_values": ["null"]}), "cannot be left out"),
        (atk(aclnn_name="aclnnMinMaxV2"), "aclnnMinMaxV2"),
    ],
)
def test_an_atk_key_is_the_reason(read_atk, entry, why):
    (left_out,) = read_atk(atk(), entry).left_out
    assert why in left_out


def test_seeds_come_from_each_file_in_turn(tmp_path, read_atk):
    description = read_atk(atk(1), atk(2)).description
    folder = tmp_path / "min_max/tests/st"
    folder.mkdir(parents=True)
    shutil.copy(tmp_path / "atk.json", folder / "a.json")
    (folder / "b.json").write_text(json.dumps([atk(backward=True), atk(3)]))
    (folder / "broken.csv").write_text("a,b")
    seeds = upstream_cases(description, folder.parents[1])
    assert [case.name for case in seeds] == ["MinMax 1", "MinMax 3", "MinMax 2"]


def test_a_file_that_is_no_workbook(load):
    with pytest.raises(OpcovError, match="cannot be read as a workbook"):
        load("shape\n4", suffix=".xlsx")


def test_a_workbook_with_a_cover_sheet(tmp_path, bundled):
    book = openpyxl.Workbook()
    book.active.append(["用例说明"])
    sheet = book.create_sheet("用例")
    for row in (["name", "shape"], ["短", 4]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    (case,) = load_cases(tmp_path / "a.xlsx", bundled("cumsum")).cases
    assert (case.name, case.args["self"].shape) == ("短", (4,))


def test_chinese_excels_csv(tmp_path, bundled):
    (tmp_path / "a.csv").write_bytes("name,shape\r\n空张量,0\r\n".encode("gbk"))
    assert load_cases(tmp_path / "a.csv", bundled("cumsum")).cases[0].name == "空张量"

import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from opcov.support.errors import OpcovError
from opcov.support.tables import read_rows

CELLS = st.text('xy,;|"\n中', min_size=1).filter(lambda cell: cell == cell.strip())


def rows_of(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return list(read_rows(path, lambda keys: "first_one" in keys, OpcovError("none")))


@settings(max_examples=40)
@given(st.lists(st.tuples(CELLS, CELLS)), st.sampled_from(",;\t|"))
def test_cells_survive_any_separator(tmp_path_factory, pairs, separator):
    text = io.StringIO()
    header = ["First one", "B"]
    csv.writer(text, delimiter=separator).writerows([["Title"], [], header, *pairs, [], header])
    rows = rows_of(tmp_path_factory.mktemp("table") / "a.csv", text.getvalue())
    assert [(row.cells["first_one"], row.cells["b"]) for row in rows] == pairs


def test_a_faulty_row_is_marked_and_swallows_no_other(tmp_path):
    rows = rows_of(tmp_path / "a.csv", 'first one,b\n"open,1\n2,"3"\n4,5,6\n7\n')
    assert [(row.line, bool(row.problem)) for row in rows] == [(2, 1), (3, 0), (4, 1), (5, 0)]
    assert rows[1].cells == {"first_one": "2", "b": "3"} and rows[3].short

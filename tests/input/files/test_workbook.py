import io

import openpyxl
import pytest

import survroc as sr


def workbook(edit=lambda book: None, **sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(content)
    return content.getvalue()


def merging(*ranges):
    return lambda book: [book.worksheets[0].merge_cells(cells) for cells in ranges]


def test_sheets(read):
    content = workbook(Training=[["t", "x"], [1.234, 2], [87, 3]], Validation=[["t", "x"], [3, 4]])
    with pytest.warns(sr.SurvrocWarning, match="'Training'.*'Validation'"):
        assert read(content)["t"].tolist() == [1.234, 87]
    assert read(content, sheet="Validation")["t"][0] == read(content, sheet=2)["t"][0] == 3
    with pytest.raises(ValueError, match="'Training', 'Validation'"):
        read(content, sheet="Test")
    with pytest.raises(ValueError, match="no sheets"):
        read("t,x\n1,2\n", sheet=1)


def test_a_hidden_sheet_is_read_only_by_name(read):
    def hide(book):
        book["Old"].sheet_state = "hidden"
        book.active = 1

    content = workbook(hide, Old=[["t"], [1]], New=[["t"], [2]])
    assert read(content)["t"].tolist() == [2]
    assert read(content, sheet="Old")["t"].tolist() == [1]
    with pytest.raises(ValueError, match="every visible sheet is empty.*'Old'"):
        read(workbook(hide, Old=[["t"], [1]], New=[]))


def test_a_cell_merged_downwards_belongs_to_each_of_its_rows(read):
    rows = [[], [None, "cohort", "t"], [None, "A", 1], [None, None, 2], [None, "B", 3]]
    rows += [[None, None, 4], [None, None, 5]]
    table = read(workbook(merging("B3:B4", "B5:B6"), a=rows))
    assert table["cohort"].fillna("?").tolist() == ["A", "A", "B", "B", "?"]


def test_merged_headers_add_no_row(read):
    expected = {"id": ["A", "B"], "t": [5, 6], "s": [1, 0]}
    body = [["A", 5, 1], ["B", 6, 0]]
    tall = workbook(merging("A1:A2", "B1:B2", "C1:C2"), a=[["id", "t", "s"], [], *body])
    assert read(tall).to_dict("list") == expected
    tiers = workbook(merging("A1:A2", "B1:C1"), a=[["id", "Outcome"], [None, "t", "s"], *body])
    assert read(tiers).to_dict("list") == expected


def test_wrapped_names_and_quotes_in_cells(read):
    rows = [[None, "Survival\ntime", "note"], ["A", 5, '"'], ["B", 6, "a\tb\nc"], ["C", 7, '"']]
    table = read(workbook(a=rows))
    assert table.index.tolist() == ["A", "B", "C"]
    assert table.to_dict("list") == {"Survival\ntime": [5, 6, 7], "note": ['"', "a\tb\nc", '"']}

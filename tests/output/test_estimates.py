import pytest

from survroc.output.estimates import p_clause, p_text, ratio_text

NAN = float("nan")


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((13.6465, 8.1, 761.3), "13.65 (8.10–761)"),
        ((1.02, 1.004, 1.04), "1.020 (1.004–1.040)"),
        ((1.0003, 1.0001, 1.0004), "1.0003 (1.0001–1.0004)"),
        ((0.05, 1e-5, 2.81e8), "0.050 (<0.001 to >1000)"),
        ((1.00002, NAN, NAN), "1.00002"),
    ],
)
def test_ratios_are_written_as_in_a_paper(numbers, text):
    assert ratio_text(*numbers) == text


def test_p_values_are_written_as_in_a_paper():
    assert [p_text(p) for p in (0.0009, 0.001, 0.0494, NAN)] == ["<0.001", "0.001", "0.049", ""]
    assert [p_clause(p) for p in (0.0009, 0.0494)] == ["p < 0.001", "p = 0.049"]
    assert p_clause(NAN) == "p not estimable"

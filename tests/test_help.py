"""`sr.something?` documents every argument, the result, an example and the paper to cite."""

import inspect
import re

import pytest
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate

import survroc as sr

# A summary line; every parameter, in order, with its type and meaning; and what is returned.
CHECKS = {"GL06", "GL07", "GL08", "SS01", "PR01", "PR02", "PR03", "PR04", "PR07", "RT01", "RT03"}
# These read, write or tidy tables, and rest on no paper.
NO_METHOD = {
    *("one_per_patient", "per_horizon", "read_geo", "read_table", "save_figure", "save_table"),
    "tcga_patients",
}

FUNCTIONS = {name: one for name in sr.__all__ if inspect.isfunction(one := getattr(sr, name))}
METHODS = {
    f"{owner}.{name}": member
    for owner in sr.__all__
    if inspect.isclass(getattr(sr, owner))
    for name, member in inspect.getmembers(getattr(sr, owner), inspect.isroutine)
    if name[0] != "_" and getattr(member, "__module__", "").startswith("survroc")
}
CALLABLES = FUNCTIONS | METHODS


@pytest.mark.parametrize("name", CALLABLES)
def test_parameters_and_result_are_documented(name):
    errors = validate(f"survroc.{name}")["errors"]
    assert [error for error in errors if error[0] in CHECKS] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_an_example_and_a_paper(name):
    sections = NumpyDocString(inspect.getdoc(FUNCTIONS[name]))
    assert sections["Examples"]
    assert "data/" not in "".join(sections["Examples"])  # an installed package has no such folder
    assert sections["References"] or name in NO_METHOD


@pytest.mark.parametrize("name", CALLABLES)
def test_a_signature_has_real_types(name):
    annotations = CALLABLES[name].__annotations__
    assert [key for key, kind in annotations.items() if re.search(r"\bAny\b", _outer(kind))] == []


def _outer(kind):
    """The annotation without NumPy's own parameters, which hold an Any for the shape."""
    return re.sub(r"numpy\..*", "", str(kind))

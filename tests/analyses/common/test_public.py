import inspect
import pickle
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pytest

import survroc as sr
from survroc.analyses.common.public import Sealed, public


@dataclass(frozen=True)
class Result(Sealed):
    values: np.ndarray
    tables: dict

    @cached_property
    def doubled(self):
        return 2 * self.values

    def table(self, *, name="a"):
        return self.tables[name]

    def stored(self):
        return vars(self)["tables"]["a"]


def test_nothing_that_a_result_returns_is_its_own():
    result = Result(np.array([1.0, 2.0]), {"a": pd.DataFrame({"x": [2, 1]}), "b": [[1]]})
    for _ in range(2):
        for values, expected in [(result.values, [1, 2]), (result.doubled, [2, 4])]:
            assert values.tolist() == expected
            values *= 100
        for table in (result.tables["a"], result.stored()):
            assert table["x"].tolist() == [2, 1]
            table.sort_values("x", inplace=True)
        assert result.tables["b"] == [[1]]
        result.tables["b"][0].clear()
        result.tables.clear()
    assert pickle.loads(pickle.dumps(result)).values.tolist() == [1, 2]


def test_an_unknown_keyword_names_the_call_and_what_applies():
    result = Result(np.zeros(1), {})
    with pytest.raises(ValueError, match="`nam`") as caught:
        result.table(nam="b")
    assert str(caught.value) == (
        "`nam` does not apply to Result.table(). Did you mean `name`? It takes `name`."
    )
    with pytest.raises(ValueError, match=r"Result.stored\(\). It takes no arguments"):
        result.stored(name="a")


def test_an_inherited_method_is_named_by_the_result_that_it_was_called_on():
    class Child(Result):
        pass

    with pytest.raises(ValueError, match=r"apply to Child\.table\(\)"):
        Child(np.zeros(1), {}).table(color="red")


def test_a_switch_is_true_or_false(pbc):
    roc = sr.survival_roc("days", "died", "age", data=pbc, times=1825)
    with pytest.raises(ValueError, match=r"`ci=0.9` must be True or False.*`confidence_level`"):
        roc.at_cutoff(50, ci=0.9)
    with pytest.raises(ValueError, match="`simultaneous='no'` must be True or False"):
        roc.integrated(simultaneous="no")
    assert "ppv_low" in roc.at_cutoff(50, ci=np.True_)


def test_a_function_that_takes_any_keyword_is_left_alone():
    assert public(lambda **anything: anything)(color="red") == {"color": "red"}


@pytest.mark.parametrize("method", ["plot", "plot_auc", "compare", "integrated"])
def test_options_that_are_passed_on_are_checked_too(pbc, method):
    roc = sr.survival_roc("days", "died", "age", data=pbc, times=1825)
    with pytest.raises(ValueError, match=f"`color` does not apply to SurvivalROC.{method}.*`rng`"):
        getattr(roc, method)(color="red")


def test_the_estimators_options_are_in_the_help_and_nothing_else_passes(pbc):
    assert {"censoring", "controls", "span", "window"} < set(
        inspect.signature(sr.survival_roc).parameters
    )
    assert (
        'window : {"rank", "distance"}, default "rank"\n    For "nne".' in sr.survival_roc.__doc__
    )
    with pytest.raises(ValueError, match=r"`year` does not apply to survival_roc\(\).*`years`\?"):
        sr.survival_roc("days", "died", "age", data=pbc, year=5)
    with pytest.raises(ValueError, match=r"`controls` does not apply to scorer\(\)"):
        sr.scorer(times=1, controls="event_free")


def test_a_value_that_needs_its_name():
    with pytest.raises(ValueError, match=r"survival_roc\(\) was given too many.*data=\.\.\."):
        sr.survival_roc("days", "died", "age", sr.load_example("pbc"))

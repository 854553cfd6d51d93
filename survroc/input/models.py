"""A fitted model's predictions, as a score or as risks. No model's library is imported."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from survroc.arrays import Floats
from survroc.input.columns import is_table, one_column
from survroc.input.horizons import PER_YEAR, Horizons
from survroc.input.numbers import to_numbers
from survroc.messages import listing, quoted

# A model whose follow-up is so many times the cohort's may have been fitted in a smaller unit.
# The least step between units is 12, from years to months.
_OTHER_UNIT = 8


@dataclass(frozen=True)
class Question:
    """What an analysis wants of a model."""

    role: str  # "score" or "risk"
    data: pd.DataFrame
    horizons: Horizons | None
    time_unit: str | None
    last_time: float  # of the cohort's follow-up
    outcome_names: tuple[Hashable, ...]


class _Ours(Protocol):
    time_unit: str | None
    last_time: float

    def predict(self, data: pd.DataFrame) -> pd.Series: ...
    def predict_risk(self, data: pd.DataFrame, *, times: list[float]) -> pd.DataFrame: ...


class _Lifelines(Protocol):
    durations: ArrayLike

    def predict_log_partial_hazard(self, data: pd.DataFrame) -> pd.Series: ...
    def predict_median(self, data: pd.DataFrame) -> pd.Series: ...
    def predict_survival_function(self, data: pd.DataFrame, times: Floats) -> pd.DataFrame: ...


class _Estimator(Protocol):
    def predict(self, features: object) -> ArrayLike: ...
    def predict_survival_function(self, features: object) -> Sequence[Callable[..., Floats]]: ...


def is_model(given: object) -> bool:
    """Whether a score is a model, and not values."""
    if isinstance(given, str | np.ndarray | pd.Series) or is_table(given):
        return False
    return any(hasattr(given, method) for method in ("fit", "predict"))


def predictions(model: object, question: Question) -> Floats:
    """Return (patients,) scores, higher for higher risk, or (horizons, patients) risks."""
    if isinstance(model, type):
        raise _not_fitted(model.__name__, question.role)
    if "survroc" in _libraries(model):
        return _from_ours(cast(_Ours, model), question)
    if "lifelines" in _libraries(model):
        return _from_lifelines(cast(_Lifelines, model), question)
    return _from_estimator(cast(_Estimator, _unwrapped(model)), question)


def _libraries(model: object) -> set[str]:
    return {kind.__module__.partition(".")[0] for kind in type(model).__mro__}


def _risks_by_horizon(
    model: object, risks_at: Callable[[Floats], Floats], question: Question
) -> Floats:
    """Return risks in the order asked, from a function of rising times."""
    if question.horizons is None:
        raise ValueError(
            f"This {type(model).__name__} can rank the patients differently at each horizon. Give "
            "one, with `years` or `times`, or pass the model's predictions as the score."
        )
    # A horizon past the cohort's follow-up is not estimable whatever the model says, so the
    # model, which may refuse it, is not asked: the last risks before it stand in.
    times = question.horizons.times
    rising = np.sort(times)
    rising = rising[: max(1, np.count_nonzero(rising <= question.last_time))]
    return risks_at(rising)[np.searchsorted(rising, times, side="right") - 1]


def _check_time_unit(model: object, model_end: float, times: Floats, question: Question) -> None:
    """Raise if the model's times and the cohort's do not fit. Other libraries keep no unit."""
    if model_end < times[-1] <= question.last_time or model_end > _OTHER_UNIT * question.last_time:
        raise ValueError(
            f"The {type(model).__name__} was fitted on times up to {model_end:g}, but here the "
            f"times go up to {question.last_time:g} and the horizons to {times[-1]:g}. Give "
            "`time` in the unit that the model was fitted in, and horizons within its follow-up. "
            "If the unit is already the same, pass its predictions with survroc.per_horizon."
        )


def _not_fitted(name: str, role: str) -> ValueError:
    return ValueError(f"The {name} given as `{role}` is not fitted. Call its fit method first.")


def _gives_no_risk(name: str) -> ValueError:
    return ValueError(
        f"This {name} gives a score, not the probability that `risk` must be. Fit "
        "survroc.cox_model to its scores, and pass that model."
    )


def _from_ours(model: _Ours, question: Question) -> Floats:
    if question.role == "score":
        return model.predict(question.data).to_numpy(float)
    if not hasattr(model, "predict_risk"):
        raise _gives_no_risk(type(model).__name__)

    def risks_at(times: Floats) -> Floats:
        ours, theirs = question.time_unit, model.time_unit
        if ours is None or theirs is None:
            _check_same_scale(model.last_time, question.last_time)
        elif ours != theirs:
            times = times * PER_YEAR[theirs] / PER_YEAR[ours]
        return model.predict_risk(question.data, times=times.tolist()).to_numpy(float).T

    return _risks_by_horizon(model, risks_at, question)


def _check_same_scale(model_end: float, cohort_end: float) -> None:
    """Raise if follow-up differs so much that the times, of no stated unit, may be in two."""
    if max(model_end, cohort_end) > _OTHER_UNIT * min(model_end, cohort_end):
        raise ValueError(
            f"The model was fitted on times up to {model_end:g}, but here they go up to "
            f"{cohort_end:g}, so their units may differ. Give `time_unit` both to cox_model and "
            "here, and the horizons are converted."
        )


def _from_lifelines(model: _Lifelines, question: Question) -> Floats:
    name = type(model).__name__
    if not hasattr(model, "durations"):
        raise _not_fitted(name, question.role)
    if not hasattr(model, "predict_survival_function"):
        raise ValueError(
            f"This {name} gives no survival curve for each patient, so it cannot be the "
            f"`{question.role}`. Fit a regression model, such as CoxPHFitter."
        )
    # Numbered anew, because lifelines returns a stratified model's patients stratum by stratum.
    data = question.data.reset_index(drop=True)

    def ask(method: Callable[[pd.DataFrame], pd.Series | pd.DataFrame]) -> pd.DataFrame:
        try:
            return pd.DataFrame(method(data))
        except Exception as error:  # its errors about a column are of many classes
            raise ValueError(
                f"The {name} could not predict from `data` ({type(error).__name__}: {error}). "
                "Give `data` the columns as they were for the fit, with no missing values."
            ) from error

    def risks_at(times: Floats) -> Floats:
        _check_time_unit(model, float(np.max(model.durations)), times, question)
        survival = ask(partial(model.predict_survival_function, times=times))
        # AalenAdditiveFitter ignores `times`, and answers at its own.
        at_times = survival.reindex(times, method="ffill", fill_value=1.0)
        return 1 - at_times.reindex(columns=data.index).to_numpy(float)

    if question.role == "score" and not getattr(model, "strata", None):
        if hasattr(model, "predict_log_partial_hazard"):
            return ask(model.predict_log_partial_hazard).to_numpy(float).ravel()
        if question.horizons is None:
            median = ask(model.predict_median).to_numpy(float).ravel()
            if not np.isinf(median).any():
                return -median  # a longer life is a lower risk
    return _risks_by_horizon(model, risks_at, question)


def _from_estimator(model: _Estimator, question: Question) -> Floats:
    """Ask a scikit-survival estimator, or a pipeline that ends in one."""
    final = _final_step(model)
    name = type(final).__name__
    kinds = {kind.__name__ for kind in type(final).__mro__}
    if "sksurv" in _libraries(final) and not any(key.endswith("_") for key in vars(final)):
        raise _not_fitted(name, question.role)
    is_general = "sksurv" not in _libraries(final) and kinds & {"ClassifierMixin", "RegressorMixin"}
    if is_general or not hasattr(model, "predict"):
        raise ValueError(
            f"This {name} is not a survival model, so it is not known what its predictions mean. "
            f"Pass them as the `{question.role}` yourself, with higher values for higher risk."
        )
    features = _features(model, question)
    # scikit-survival's own flag, which is False for the models that predict a time.
    predicts_risk = getattr(final, "_predict_risk_score", True)

    if question.role == "score":
        score = _on_complete_rows(partial(_scores, model), features)
        return score if predicts_risk else -score
    if not predicts_risk or not hasattr(final, "predict_survival_function"):
        raise _gives_no_risk(name)

    def risks_at(times: Floats) -> Floats:
        return _on_complete_rows(partial(_risks, model, times, question), features)

    return _risks_by_horizon(model, risks_at, question)


def _unwrapped(model: object) -> object:
    """Return the model that a search chose, or that a wrapper gave another `score` method."""
    if hasattr(model, "best_estimator_"):
        return _unwrapped(model.best_estimator_)
    if hasattr(model, "estimator_") and not hasattr(model, "estimators_"):  # not a forest's
        return _unwrapped(model.estimator_)
    return model


def _final_step(model: object) -> object:
    return _final_step(_unwrapped(model.steps[-1][1])) if hasattr(model, "steps") else model


def _features(model: object, question: Question) -> pd.DataFrame:
    """Return the columns of `data` that the model was fitted on, in its order."""
    data, name = question.data, type(model).__name__
    names = getattr(model, "feature_names_in_", None)
    if names is not None:
        absent = [each for each in names if each not in data.columns]
        if absent:
            raise ValueError(
                f"The {name} was fitted on columns that `data` lacks: "
                f"{listing(map(quoted, absent))}. Give `data` the columns as they were for the "
                "fit, after any encoding, or put the encoding in a pipeline."
            )
        return data[list(names)]
    count = getattr(model, "n_features_in_", None)
    has_outcomes = data.columns.isin(question.outcome_names).any()
    if count is not None and (count != data.shape[1] or has_outcomes):
        raise ValueError(
            f"The {name} was fitted on an array, so it is not known which columns of `data` it "
            f"needs. Fit it on a DataFrame, or give only its {count:,} columns as `data`, in "
            "order, with `time` and `event` as arrays."
        )
    return data


def _as_fitted(model: object, features: pd.DataFrame) -> object:
    """Return the features as an array if the model was fitted on one, which then expects it."""
    on_array = hasattr(model, "n_features_in_") and not hasattr(model, "feature_names_in_")
    return features.to_numpy() if on_array else features


def _on_complete_rows(predict: Callable[[pd.DataFrame], Floats], features: pd.DataFrame) -> Floats:
    """Predict for all rows; if the model refuses missing values, give NaN for those with any."""
    try:
        return predict(features)
    except ValueError:
        complete = features.notna().all(axis=1).to_numpy()
        if complete.all() or not complete.any():
            raise
    known = predict(features[complete])
    values = np.full((*known.shape[:-1], len(features)), np.nan)
    values[..., complete] = known
    return values


def _scores(model: _Estimator, features: pd.DataFrame) -> Floats:
    predicted = model.predict(_as_fitted(model, features))
    return to_numbers(one_column(features, predicted, "the model's prediction"))


def _risks(model: _Estimator, times: Floats, question: Question, features: pd.DataFrame) -> Floats:
    curves = model.predict_survival_function(_as_fitted(model, features))
    steps = getattr(curves[0], "x", None)  # the times at which every patient's curve can fall
    if steps is None:
        return 1 - _survival(curves, times)
    _check_time_unit(model, float(steps[-1]), times, question)
    survival = _survival(curves, times.clip(steps[0], steps[-1]))
    survival[times < steps[0]] = 1
    return 1 - survival


def _survival(curves: Sequence[Callable[..., Floats]], times: Floats) -> Floats:
    """Return (times, patients) values. Given a single time, a curve answers with a bare number."""
    values = np.array([curve(times) for curve in curves], dtype=float)
    return values.reshape(len(curves), len(times)).T

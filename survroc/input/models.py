"""A fitted model's predictions, as a score or as risks. No model's library is imported."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from survroc.arrays import Floats
from survroc.input.columns import is_table, one_column
from survroc.input.horizons import PER_YEAR, Horizons
from survroc.input.numbers import to_numbers
from survroc.messages import listing, quoted

# A model whose follow-up is so many times the cohort's was fitted in a smaller unit of time.
_OTHER_UNIT = 25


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

    def predict(self, data: pd.DataFrame) -> pd.Series: ...
    def predict_risk(self, data: pd.DataFrame, **horizons: list[float]) -> pd.DataFrame: ...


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
    return any(hasattr(type(given), method) for method in ("predict", "fit"))


def predictions(model: object, question: Question) -> Floats:
    """Return (patients,) scores, higher for higher risk, or (horizons, patients) risks."""
    if isinstance(model, type):
        raise _not_fitted(model.__name__, question.role)
    libraries = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    if "survroc" in libraries:
        return _from_ours(cast(_Ours, model), question)
    if "lifelines" in libraries:
        return _from_lifelines(cast(_Lifelines, model), question)
    return _from_estimator(cast(_Estimator, model), question)


def _from_ours(model: _Ours, question: Question) -> Floats:
    data, unit = question.data, question.time_unit
    if question.role == "score":
        return model.predict(data).to_numpy(float)
    if not hasattr(model, "predict_risk"):
        raise ValueError(
            f"A {type(model).__name__} gives a score, not the probability that `risk` must be. "
            "Fit survroc.cox_model to its scores, and pass that model."
        )
    times = _horizons(model, question).times
    if unit is not None and model.time_unit is not None and unit != model.time_unit:
        times = times / PER_YEAR[unit] * PER_YEAR[model.time_unit]
    return model.predict_risk(data, times=times.tolist()).to_numpy(float).T


def _from_lifelines(model: _Lifelines, question: Question) -> Floats:
    name = type(model).__name__
    if not hasattr(model, "durations"):
        raise _not_fitted(name, question.role)
    if not hasattr(model, "predict_survival_function"):
        raise ValueError(
            f"A {name} gives no prediction for each patient, so it cannot be the "
            f"`{question.role}`. Fit a regression model, such as CoxPHFitter."
        )
    # Numbered anew, because lifelines returns a stratified model's patients stratum by stratum.
    data = question.data.reset_index(drop=True)

    if question.role == "score" and not getattr(model, "strata", None):
        if hasattr(model, "predict_log_partial_hazard"):
            return _ask(model, model.predict_log_partial_hazard, data).to_numpy(float)
        if question.horizons is None:
            median = np.ravel(_ask(model, model.predict_median, data))
            if not np.isinf(median).any():
                return -median  # a longer life is a lower risk

    # Other models can rank the patients differently at each horizon.
    times = _horizons(model, question).times
    _check_time_unit(model, float(np.max(model.durations)), question)
    rising = np.sort(times)
    survival = _ask(model, lambda table: model.predict_survival_function(table, rising), data)
    return 1 - survival.reindex(columns=data.index).to_numpy(float)[np.searchsorted(rising, times)]


def _from_estimator(model: _Estimator, question: Question) -> Floats:
    """Ask a scikit-survival estimator, or a pipeline or search that ends in one."""
    final = _final_step(model)
    name = type(final).__name__
    kinds = {kind.__name__ for kind in type(final).__mro__}
    # scikit-survival's own flag: False for the models that predict a time, and not a risk.
    predicts_risk = getattr(final, "_predict_risk_score", None)
    if "BaseEstimator" in kinds and not any(key.endswith("_") for key in vars(final)):
        raise _not_fitted(name, question.role)
    is_general = predicts_risk is None and bool(kinds & {"ClassifierMixin", "RegressorMixin"})
    if is_general or not hasattr(model, "predict"):
        raise ValueError(
            f"A {name} is not a survival model, so it is not known what its predictions mean. "
            f"Pass them as the `{question.role}` yourself, with higher values for higher risk."
        )
    features = _features(model, question)

    if question.role == "score":
        score = _on_complete_rows(lambda rows: _scores(model, rows), features)
        return -score if predicts_risk is False else score
    if not hasattr(final, "predict_survival_function"):
        raise ValueError(
            f"A {name} gives a score, not the probability that `risk` must be. Use a model that "
            "has predict_survival_function, or fit survroc.cox_model to this one's scores."
        )
    best = getattr(model, "best_estimator_", model)  # a search passes on only `predict`
    return _on_complete_rows(lambda rows: _risks(best, rows, question), features)


def _final_step(model: object) -> object:
    if hasattr(model, "best_estimator_"):
        return _final_step(model.best_estimator_)
    if hasattr(model, "steps"):
        return _final_step(model.steps[-1][1])
    if "_predict_risk_score" not in dir(model) and hasattr(model, "estimator_"):
        return _final_step(model.estimator_)  # a wrapper that only changes `score`
    return model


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
    if count is not None and (
        count != data.shape[1] or data.columns.isin(question.outcome_names).any()
    ):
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
    complete = features.notna().all(axis=1).to_numpy()
    try:
        return predict(features)
    except ValueError:
        if complete.all() or not complete.any():
            raise
    known = predict(features[complete])
    values = np.full((*known.shape[:-1], len(features)), np.nan)
    values[..., complete] = known
    return values


def _scores(model: _Estimator, features: pd.DataFrame) -> Floats:
    predicted = model.predict(_as_fitted(model, features))
    return to_numbers(one_column(features, predicted, "the model's prediction"))


def _risks(model: _Estimator, features: pd.DataFrame, question: Question) -> Floats:
    times = _horizons(model, question).times
    curves = model.predict_survival_function(_as_fitted(model, features))
    steps = getattr(curves[0], "x", None)  # the times at which every patient's curve can fall
    if steps is None:
        return 1 - np.array([curve(times) for curve in curves], dtype=float).T
    _check_time_unit(model, float(steps[-1]), question)
    survival = np.array([curve(times.clip(steps[0], steps[-1])) for curve in curves], dtype=float).T
    survival[times < steps[0]] = 1
    return 1 - survival


def _ask(
    model: object, method: Callable[[pd.DataFrame], pd.Series | pd.DataFrame], data: pd.DataFrame
) -> pd.DataFrame:
    """Call a lifelines method, whose errors about a column are of many classes."""
    try:
        return cast(pd.DataFrame, method(data))
    except Exception as error:
        raise ValueError(
            f"The {type(model).__name__} could not predict from `data` ({type(error).__name__}: "
            f"{error}). Give `data` the columns as they were for the fit, with no missing values."
        ) from error


def _horizons(model: object, question: Question) -> Horizons:
    if question.horizons is None:
        raise ValueError(
            f"This {type(model).__name__} ranks the patients differently at each horizon. Give "
            "one, with `years` or `times`, or pass the model's predictions as the score."
        )
    return question.horizons


def _check_time_unit(model: object, model_end: float, question: Question) -> None:
    """Raise if the model cannot speak of the horizons. Other libraries' models hold no unit."""
    times = _horizons(model, question).times
    # A horizon past the cohort's follow-up too is not estimable, and is reported as such.
    is_past_the_model = (times > model_end) & (times < question.last_time)
    if is_past_the_model.any() or model_end > _OTHER_UNIT * question.last_time:
        raise ValueError(
            f"The {type(model).__name__} was fitted on times up to {model_end:g}, but here the "
            f"times go up to {question.last_time:g} and the horizons to {times.max():g}. Give "
            "`time` in the unit that the model was fitted in, and horizons within its follow-up; "
            "or pass its predictions with survroc.per_horizon."
        )


def _not_fitted(name: str, role: str) -> ValueError:
    return ValueError(f"The {name} given as `{role}` is not fitted. Call its fit method first.")

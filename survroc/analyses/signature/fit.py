"""`fit_signature`."""

from survroc.analyses.common.options import draw_seed
from survroc.analyses.common.public import public
from survroc.analyses.signature.preparation import Transform
from survroc.analyses.signature.recipe import Auto, Model, Recipe
from survroc.analyses.signature.result import Signature
from survroc.analyses.signature.steps import Fitter
from survroc.analyses.signature.training import TrainingSet
from survroc.arguments import Column, Columns, Seed, Table, Time, Values
from survroc.estimators.cox.penalised import PenaltyRule
from survroc.input.markers import read_markers


@public
def fit_signature(
    time: Time,
    event: Column,
    markers: Columns,
    *,
    data: Table | None = None,
    event_value: Values | None = None,
    competing: Values | None = None,
    model: Model = "lasso",
    max_markers: int | None = None,
    unpenalized: Columns | None = None,
    transform: Transform | None = None,
    cap: bool | Auto = "auto",
    max_zeros: float | None = 0.9,
    screen_p: float | Auto | None = "auto",
    lasso: PenaltyRule | float | None = "min",
    stepwise: bool = False,
    refit: bool = False,
    lasso_folds: int = 10,
    rng: Seed = 0,
) -> Signature:
    """Choose markers and weigh them, by Cox models with Efron's rule for ties.

    The default is the usual recipe: a univariate screen, then the lasso. ``model="ridge"`` often
    predicts better. The AUC of either on the same patients is inflated: `validate_signature` gives
    the honest one.

    Parameters
    ----------
    time : str or array-like
        Each patient's follow-up, in any unit.
    event : str or array-like
        Whether it ended in the event.
    markers : list of str, or DataFrame
        Columns of `data`, or a table with one row for each patient. An ordered category counts 1,
        2, 3, ... Patients who lack a marker that passed the screen are dropped, with a warning.
    data : DataFrame, optional
        The table whose columns are named.
    event_value : value or list, optional
        What marks the event, where that is not plain.
    competing : value or list, optional
        What marks a competing event. It ends follow-up, so the hazards are cause-specific.
    model : {"lasso", "ridge"}, default "lasso"
        The lasso selects markers. Ridge keeps them all, and shrinks their coefficients.
    max_markers : int, optional
        The most markers to keep. The lasso's path stops there. A ridge model is cut down to the
        markers that best reproduce its score (Paul et al. 2008).
    unpenalized : list of str, or DataFrame, optional
        Covariates, such as age and stage, that stay in the model as they are: never screened,
        transformed, shrunk or dropped. Text and categories get a coefficient for each level.
    transform : {"log2", "zscore"}, optional
        Take log2(x + 1) of each marker, or standardise it by the training patients' mean and SD.
        The signature remembers this, so give `predict` the untransformed values.
    cap : bool or "auto", default "auto"
        Cap a marker that has extreme values at its 2.5% or 97.5% point, here and in `predict`.
        "auto" does so for the lasso and ridge, but not for a plain Cox model (``lasso=None``).
    max_zeros : float or None, default 0.9
        Leave out markers that are zero in a larger share of the patients. None keeps them.
    screen_p : float, "auto" or None, default "auto"
        Keep the markers whose univariate p-value is below it. None skips the screen. "auto" is
        0.05, but None for ridge.
    lasso : {"min", "1se"}, float or None, default "min"
        The penalty with the least cross-validated deviance; the largest within one standard error
        of that; or the penalty itself, which glmnet calls lambda. None skips the lasso.
    stepwise : bool, default False
        Then drop and restore markers while the AIC falls, and fit those left without a penalty.
    refit : bool, default False
        Fit the selected markers again without the penalty.
    lasso_folds : int, default 10
        The event-stratified folds that choose the penalty, of the lasso or of ridge.
    rng : int or numpy.random.Generator, default 0
        Seeds those folds.

    Returns
    -------
    Signature
        The markers, their coefficients, and the training patients' median score as `cutoff`.

    Raises
    ------
    NoMarkerError
        If a step leaves no marker.

    References
    ----------
    Simon N, Friedman J, Hastie T, Tibshirani R (2011). Regularization paths for Cox's proportional
    hazards model via coordinate descent. Journal of Statistical Software 39(5), 1-13.

    Verweij PJM, van Houwelingen HC (1994). Penalized likelihood in Cox regression. Statistics in
    Medicine 13, 2427-2436.

    Paul D, Bair E, Hastie T, Tibshirani R (2008). "Preconditioning" for feature selection and
    regression in high-dimensional problems. Annals of Statistics 36, 1595-1618.

    Examples
    --------
    >>> import survroc as sr
    >>> pbc = sr.load_example("pbc")
    >>> sr.fit_signature("days", "died", ["age", "albumin"], data=pbc, lasso=None).formula
    'risk score = 0.0334 * age - 1.667 * albumin'

    Five genes of a simulated cohort, by way of a ridge model of all 240:

    >>> df = sr.load_example("simulated_lncrna")
    >>> genes = list(df.filter(like="SIMLNC"))
    >>> sr.fit_signature("futime", "fustat", genes, data=df, model="ridge", max_markers=5).steps
    {'given': 240, 'ridge': 240, 'reduced': 5}
    """
    recipe = Recipe(
        model, max_markers, transform, cap, max_zeros, screen_p, lasso, stepwise, refit, lasso_folds
    )
    cohort, table = read_markers(
        time,
        event,
        markers,
        data,
        event_value=event_value,
        competing=competing,
        covariates=unpenalized,
    )
    cohort.warn_of_note()
    patients = TrainingSet.of(cohort, table)
    patients.check(transform)
    return Signature(*Fitter(recipe, patients, draw_seed(rng)).run())

import numpy as np
import pytest

import survroc as sr
from tests.definitions import close


def test_by_hand():
    mean = sr.mean_roc([([0, 0, 1], [0, 1, 1]), ([1, 0], [1, 0])])
    assert (mean.fpr[0], mean.tpr[0], mean.fpr[-1], mean.tpr[-1]) == (0, 0, 1, 1)
    close(mean.tpr[1:], (1 + mean.fpr[1:]) / 2)
    close(mean.tpr_sd[1:], (1 - mean.fpr[1:]) / 2**0.5)
    close([mean.auc, mean.auc_sd, *mean.fold_aucs], [0.75, 0.125**0.5, 1, 0.5])
    ax = mean.plot(folds=True)
    assert ax.get_legend().get_texts()[0].get_text() == "Mean ROC (AUC = 0.75 ± 0.35)"
    assert len(ax.lines) == 4
    assert np.ptp(ax.collections[0].get_paths()[0].vertices[:, 1]) == 1


def test_a_curve_that_steps_back_is_read_where_it_first_passes_each_rate():
    curve = ([0, 0.5, 0.3, 0.5, 1], [0, 0.5, 0.7, 0.9, 1])
    mean = sr.mean_roc([curve, curve])
    close(np.interp([0.4, 0.75], mean.fpr, mean.tpr), [0.4, 0.95])


def test_time_dependent_curves_keep_their_own_aucs(pbc):
    roc = sr.survival_roc("days", "died", "age", data=pbc, time_unit="days")
    close(sr.mean_roc(roc.curve(year) for year in roc.auc.index).fold_aucs, roc.auc)
    for curves, message in [([roc.curve(1)], "at least two"), ([roc, roc], "SurvivalROC")]:
        with pytest.raises(ValueError, match=message):
            sr.mean_roc(curves)


def test_the_figure_draws_the_mean_and_nothing_outside_changes_it():
    fpr, tpr = np.array([0, 0.2, 1.0]), np.array([0, 0.8, 1.0])
    mean = sr.mean_roc([(fpr, tpr), ([0, 1], [0, 1])])
    before = mean.tpr.tolist()
    for values in (fpr, tpr, mean.fpr, mean.tpr, mean.tpr_sd, mean.fold_aucs):
        values *= 100
    assert (mean.tpr.tolist(), mean.fpr[-1], mean.fold_aucs[1]) == (before, 1, 0.5)
    ax = mean.plot(folds=True, color="red", label="Forest", title="Folds")
    assert (ax.get_legend().texts[0].get_text()[:6], ax.get_title()) == ("Forest", "Folds")
    drawn = [line.get_ydata().tolist() for line in ax.lines if line.get_color() == "red"]
    assert sorted(drawn) == sorted([before, [0, 0.8, 1], [0, 1]])
    assert len(mean.plot().lines) == 2
    x, y = ax.collections[0].get_paths()[0].vertices.T
    close(np.unique(y[np.isclose(x, 0.2)]), [0.5 - 0.18**0.5, 0.5 + 0.18**0.5])

"""The papers that a methods paragraph cites."""

from enum import Enum


class Reference(Enum):
    """A paper, as it is cited in a sentence and as it is listed."""

    AALEN = (
        "Aalen and Johansen 1978",
        "Aalen OO, Johansen S. An empirical transition matrix for non-homogeneous Markov chains "
        "based on censored observations. Scand J Stat 1978;5:141-150.",
    )
    AUSTIN = (
        "Austin et al. 2020",
        "Austin PC, Harrell FE, van Klaveren D. Graphical calibration curves and the integrated "
        "calibration index (ICI) for survival models. Stat Med 2020;39:2714-2742.",
    )
    BLANCHE = (
        "Blanche et al. 2013",
        "Blanche P, Dartigues JF, Jacqmin-Gadda H. Estimating and comparing time-dependent areas "
        "under receiver operating characteristic curves for censored event times with competing "
        "risks. Stat Med 2013;32:5381-5397.",
    )
    COX = (
        "Cox 1972",
        "Cox DR. Regression models and life-tables. J R Stat Soc B 1972;34:187-220.",
    )
    GRAF = (
        "Graf et al. 1999",
        "Graf E, Schmoor C, Sauerbrei W, Schumacher M. Assessment and comparison of prognostic "
        "classification schemes for survival data. Stat Med 1999;18:2529-2545.",
    )
    GRAMBSCH = (
        "Grambsch and Therneau 1994",
        "Grambsch PM, Therneau TM. Proportional hazards tests and diagnostics based on weighted "
        "residuals. Biometrika 1994;81:515-526.",
    )
    HARRELL = (
        "Harrell et al. 1996",
        "Harrell FE, Lee KL, Mark DB. Multivariable prognostic models: issues in developing "
        "models, evaluating assumptions and adequacy, and measuring and reducing errors. Stat Med "
        "1996;15:361-387.",
    )
    HEAGERTY = (
        "Heagerty et al. 2000",
        "Heagerty PJ, Lumley T, Pepe MS. Time-dependent ROC curves for censored survival data and "
        "a diagnostic marker. Biometrics 2000;56:337-344.",
    )
    HOTHORN = (
        "Hothorn and Lausen 2003",
        "Hothorn T, Lausen B. On the exact distribution of maximally selected rank statistics. "
        "Comput Stat Data Anal 2003;43:121-137.",
    )
    KAPLAN = (
        "Kaplan and Meier 1958",
        "Kaplan EL, Meier P. Nonparametric estimation from incomplete observations. J Am Stat "
        "Assoc 1958;53:457-481.",
    )
    SCHEMPER = (
        "Schemper and Smith 1996",
        "Schemper M, Smith TL. A note on quantifying follow-up in studies of failure time. "
        "Control Clin Trials 1996;17:343-346.",
    )
    UNO = (
        "Uno et al. 2007",
        "Uno H, Cai T, Tian L, Wei LJ. Evaluating prediction rules for t-year survivors with "
        "censored regression models. J Am Stat Assoc 2007;102:527-537.",
    )
    VICKERS = (
        "Vickers et al. 2008",
        "Vickers AJ, Cronin AM, Elkin EB, Gonen M. Extensions to decision curve analysis, a novel "
        "method for evaluating diagnostic tests, prediction models and molecular markers. BMC Med "
        "Inform Decis Mak 2008;8:53.",
    )

    def __init__(self, short: str, full: str) -> None:
        self.short, self.full = short, full

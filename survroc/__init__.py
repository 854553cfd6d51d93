"""Time-dependent ROC analysis of censored survival data. Start with `survival_roc`."""

from survroc.analyses.binary import *
from survroc.analyses.binary import __all__ as _binary
from survroc.analyses.cox import *
from survroc.analyses.cox import __all__ as _cox
from survroc.analyses.groups import *
from survroc.analyses.groups import __all__ as _groups
from survroc.analyses.performance import *
from survroc.analyses.performance import __all__ as _performance
from survroc.analyses.roc import *
from survroc.analyses.roc import __all__ as _roc
from survroc.analyses.screens import *
from survroc.analyses.screens import __all__ as _screens
from survroc.analyses.signature import *
from survroc.analyses.signature import __all__ as _signature
from survroc.input import *
from survroc.input import __all__ as _input
from survroc.input.examples import load_example
from survroc.input.files import *
from survroc.input.files import __all__ as _files
from survroc.messages import SurvrocWarning
from survroc.output import *
from survroc.output import __all__ as _output
from survroc.plotting.saving import save_figure
from survroc.reporting.analysis import report
from survroc.reporting.result import Report
from survroc.version import __version__ as __version__

__all__ = ["Report", "SurvrocWarning", "load_example", "report", "save_figure"]
__all__ += _binary
__all__ += _cox
__all__ += _groups
__all__ += _performance
__all__ += _roc
__all__ += _screens
__all__ += _signature
__all__ += _input
__all__ += _files
__all__ += _output

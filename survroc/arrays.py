"""Names for the array types, and the status codes, that every layer shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

CENSORED, EVENT, COMPETING = 0, 1, 2

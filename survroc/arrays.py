"""Names for the array types, and the status codes, that every layer shares."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]

CENSORED, EVENT, COMPETING = 0, 1, 2

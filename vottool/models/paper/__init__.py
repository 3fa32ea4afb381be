"""The structured-prediction model of Sonderegger & Keshet (2012), JASA 132(6), section III."""

import numpy as np

# Each token needs a few megabytes for a moment. Linux's allocator would hand them back to the system every time,
# which costs a quarter of the run, unless it has once seen a larger block freed. This one is never touched.
np.empty(16 * 2**20, np.uint8)

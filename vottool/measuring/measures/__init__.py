"""What is measured at a stop's marks. Each measure is a function of the sound, at its own rate, and of the marks.

Times are seconds on the TextGrid's time line, frequencies are Hz, and a power is the mean square of samples whose
full scale is 1. A value that cannot be trusted is None. docs/measures.md gives the definitions and their sources.
"""

# The defaults. Nothing is imported here, so that `--help` stays quick.
VOWEL_WINDOW_MS = 10, 30  # after the voicing begins
BURST_WINDOW_MS = 10
BURST_FROM_HZ = 500  # above a voice bar and a room's rumble

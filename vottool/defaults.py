"""Defaults that both the commands and the API use. Nothing is imported here, so that `--help` stays quick."""

MODEL = "default"
AUTOMATIC_TIER, MANUAL_TIER, WINDOW_TIER = "auto_vot", "vot", "window"
MIN_VOT_MS, MAX_VOT_MS = 2, 250
PAPER_C, PAPER_EPSILON_MS = 0.1, 2.0
FOLDS = 4

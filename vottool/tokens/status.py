"""Why a token has the values it has, or none."""

from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    LAG_ONLY = "lag_only"  # the lag is known and the sign is not
    OVERLAP = "overlap"  # another token took the same marks
    NO_STOP = "no_stop"
    SILENT = "silent"
    BAD_AUDIO = "bad_audio"  # samples that are not numbers, or cannot be decoded
    OUTSIDE_AUDIO = "outside_audio"
    TOO_LONG = "window_too_long"
    TIER_DIFFERS = "tier_differs"
    FILE_FAILED = "file_failed"
    UNMARKED = "unmarked"  # on export: the tier has no mark for the token

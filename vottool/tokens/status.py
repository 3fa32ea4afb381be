"""Why a token has the values it has, or none."""

from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    LAG_ONLY = "lag_only"  # the lag is known and the sign is not
    OVERLAP = "overlap"  # another token took the same marks
    NO_STOP = "no_stop"
    NO_RELEASE = "no_release"  # a stop with no burst: unreleased, flapped or spirantised
    NO_VOICING = "no_voicing"  # a burst with no voicing after it
    NOT_SAID = "not_said"  # the transcript has the word, and the recording does not
    SILENT = "silent"
    BAD_AUDIO = "bad_audio"  # samples that are not numbers, or cannot be decoded
    OUTSIDE_AUDIO = "outside_audio"
    TOO_LONG = "window_too_long"
    TIER_DIFFERS = "tier_differs"
    FILE_FAILED = "file_failed"
    UNMARKED = "unmarked"  # on export: the tier has no mark for the token
    EXCLUDED = "excluded"  # a person left the token out
    UNKNOWN_LABEL = "unknown_label"  # the token's interval has a label that may not mean a VOT


class Review(StrEnum):
    """What a person has done with a token since it was measured."""

    AUTO = "auto"  # nothing
    CHECKED = "checked"
    MOVED = "moved"
    ADDED = "added"
    EXCLUDED = "excluded"
    UNKNOWN = "unknown"  # the tier has no record of what was first written

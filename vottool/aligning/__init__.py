"""From a recording and its words to tiers of words and phones."""

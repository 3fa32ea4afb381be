"""Samples: recordings, their channels, and the clips that models hear."""

"""Rebuilds the default model: `python -m pretrained.recipes.neural DATA/vot/train`."""

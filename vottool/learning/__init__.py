"""Learning a model from a person's marks."""

"""The neural scorer: the default model."""

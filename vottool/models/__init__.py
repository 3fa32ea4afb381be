"""Models, which find the landmarks in a clip."""

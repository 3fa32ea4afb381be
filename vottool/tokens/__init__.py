"""Which stops to measure, whose they are, and how a tier holds their marks."""

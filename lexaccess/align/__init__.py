"""Dynamic programs over many phone sequences at once. They know nothing of phonetics."""

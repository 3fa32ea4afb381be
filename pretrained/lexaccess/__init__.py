"""The model that ships with lexaccess, and its card."""

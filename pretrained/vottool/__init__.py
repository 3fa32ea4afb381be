"""The models that ship with vottool, and their cards."""

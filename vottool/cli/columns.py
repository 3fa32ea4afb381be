"""The options of `predict` and `export` that add columns to the table."""

from vottool.cli import options

columns = options.group("columns", "vottool.measuring.columns.Columns")

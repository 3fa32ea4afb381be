"""Compare automatic measurements with a person's, in the ways of the paper's sections IV to VIII.

Values are milliseconds and shares are per cent. An error is automatic minus manual. docs/evaluation.md has the rest.
"""

"""How words were said, for tokens whose word is known."""

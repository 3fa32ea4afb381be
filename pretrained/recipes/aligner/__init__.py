"""How the network that places words and phones is made."""

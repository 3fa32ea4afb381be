"""One job over a corpus, in several processes."""

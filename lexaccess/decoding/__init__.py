"""From the phones of a whole utterance to its words.

`spotting` finds the words that each stretch of phones might be, `lattice` keeps the promising ones, the model scores
those, and `search` picks the best sequences under a `language` model. `decoder` runs these steps.
"""

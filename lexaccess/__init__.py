"""Lexical access: from a spoken pronunciation to the word.

>>> import lexaccess
>>> lexaccess.load_model().predict(["p r aa l iy"], top=1)[0][0].word
'probably'

`__init__.pyi` declares the public API. Each name is imported when first used, so that `--help` loads no numpy and
`predict` no scipy. Inside the package a phone is an IPA string, scores are in nats, and times are in seconds.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""The usual tier: it has every function, covers every input, and gives the same bits on every CPU."""

from ulpwise._ufuncs import define_tier as _define_tier

_define_tier("accurate", globals())

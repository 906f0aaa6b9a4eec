"""The faster tier: a looser limit on the error, on a stated range. Results may differ between CPUs."""

from ulpwise._ufuncs import define_tier as _define_tier

_define_tier("fast", globals())

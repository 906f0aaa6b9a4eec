"""The correctly rounded tier. Most of its functions take float16 and float32 only."""

from ulpwise._ufuncs import define_tier as _define_tier

_define_tier("nearest", globals())

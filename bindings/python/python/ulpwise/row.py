"""Softmax, log-softmax and log-sum-exp along an axis, with the same bits on every CPU."""

from ulpwise._ufuncs import define_tier as _define_tier

_define_tier("row", globals())

"""The functions that PyTorch gives only with a keyword argument."""

from functools import partial

from torch.nn import functional

gelu_tanh = partial(functional.gelu, approximate="tanh")

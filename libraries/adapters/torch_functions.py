"""The functions that PyTorch gives only with a keyword argument."""

from functools import partial

from torch.nn import functional

gelu_tanh = partial(functional.gelu, approximate="tanh")
# Above the threshold it returns x. From 40 on that is correct in every type, and exp(40) overflows no f32.
softplus = partial(functional.softplus, threshold=40)

"""A user's script. It solves two systems, and prints the package's version if all is well."""

from importlib import metadata, resources

import numpy as np

import shoal

x = shoal.solve([[[4, 1], [1, 3]], [[2, -1], [-1, 2]]], [[[6], [7]], [[2], [5]]])
np.testing.assert_allclose(x, [[[1], [2]], [[3], [4]]])
assert (resources.files("shoal") / "py.typed").is_file()
print(metadata.version("shoal"))

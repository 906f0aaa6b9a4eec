from mpmath import cos, pi, sin, sqrt
from recipe import constant, fit, series

print("use crate::numeric::Series;")

constant("PI", "`pi` as a sum.", +pi)
series("SIN", "`sin r = r P(r^2)`, to pi/4.", fit(lambda z: sin(sqrt(z)) / sqrt(z), 0, 0.623, 0, 9), 4)
series("COS", "`cos r = P(r^2)`, to pi/4.", fit(lambda z: cos(sqrt(z)), 0, 0.623, 0, 9), 4)

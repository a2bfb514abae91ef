format: 1
name: polar
title: Polar
directory: experimental/math/polar
experimental: true
soc: ascend910b
host: stock
report: self-test

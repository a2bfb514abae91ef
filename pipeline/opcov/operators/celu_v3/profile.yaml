# A project with its own build.sh; docs/operators.md says what is assumed about that script.
# ops-nn has the same operator.
format: 1
name: celu_v3
title: CeluV3
directory: .
layout: standalone
vendor_folder: celu_v3_custom
soc: ascend910b
host: stock
published: experimental/activation/celu_v3
report: self-test

format: 1
max_rank: 9
max_elements: 4294967296
run_elements: 8388608
# Core counts, and the documented limits of the Cube route.
sizes: [24, 48, 96, 512, 12800, 50000000]

# These files have faults on purpose, and tests check copies of them.
version: 1
exclude: ["*"]

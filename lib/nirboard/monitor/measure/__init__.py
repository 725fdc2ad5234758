"""The figures that alert rules judge, measured on two ranges of time."""

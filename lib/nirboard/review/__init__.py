"""The labelling loop, in plain Python: samples, labels, a judge, calibration and training data.

See docs/guides/review.md and docs/guides/export.md.
"""

"""The labelling loop, in plain Python: samples, labels, a judge, calibration and training data.

See docs/guides/review.md, docs/guides/judge.md and docs/guides/export.md.
"""

"""Checks of the experiment's design, and the verdict that they give."""

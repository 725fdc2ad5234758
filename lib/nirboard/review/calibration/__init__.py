"""Measures the detectors against labels, corrects a board, and proposes new settings."""

"""Draws a blind sample of turns for people to label, and reads their answers."""

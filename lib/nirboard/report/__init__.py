"""A run as people and other programs read it: one HTML page, exports and Prometheus's file."""

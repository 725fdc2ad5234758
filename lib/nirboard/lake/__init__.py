"""The Delta tables that nirboard keeps, and the home that they lie in."""

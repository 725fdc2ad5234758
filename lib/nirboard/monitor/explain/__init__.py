"""Groups what the rules found into faults, and names their likely causes."""

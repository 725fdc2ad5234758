"""Starting Spark, and what any code that runs on it needs."""

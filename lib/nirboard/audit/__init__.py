"""Going back to a published run: the sessions behind a number, and the board made again."""

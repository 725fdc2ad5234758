"""From sessions to a board: which sessions it covers, and the estimates made of them."""

"""What a board says besides its ranks: trends, generations, guards and costs."""

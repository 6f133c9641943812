"""What operations mean for rows, whichever library holds them."""

"""What a method is written with. The methods themselves are in `catalogue`."""

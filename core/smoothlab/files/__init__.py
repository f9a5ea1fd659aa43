"""Files as bytes, lines and rows; and writing them safely."""

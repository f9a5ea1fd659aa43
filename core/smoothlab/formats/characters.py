"""The bytes in lines of words and numbers, as ARPA files and counts tables have them."""

NEWLINE, TAB, SPACE, MINUS, POINT, ZERO = b"\n\t -.0"

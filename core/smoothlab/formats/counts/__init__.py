"""Tables of counts, in and out."""

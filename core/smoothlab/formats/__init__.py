"""ARPA files, counts tables and saved models."""

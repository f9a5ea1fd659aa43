"""The parts of the method in catalogue/ensemble.py, and the gate that weighs them."""

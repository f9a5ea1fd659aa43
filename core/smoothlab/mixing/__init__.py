"""Linear interpolation of whole models."""

from smoothlab.mixing.mixture import Mixture, check_weights, mix

__all__ = ["Mixture", "check_weights", "mix"]

"""Turns kernels into machine code. It is imported, and Numba with it, only when games are to be played."""

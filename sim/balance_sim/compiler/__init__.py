"""Turns kernels into machine code. Only this package imports Numba, and only when games are to be played."""

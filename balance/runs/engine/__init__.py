"""Plays games in compiled code, on threads or on a cluster."""

"""Rewrites the functions that ask a question, so that they can stop there and later go on.

At a question each function saves its live variables in the position and returns, the innermost first. Given
the answer, each is called again, skips to where it stopped, and restores them. So the position stays plain
bytes, and can be copied at any question.
"""

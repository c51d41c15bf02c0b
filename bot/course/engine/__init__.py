"""Lessons, questions and notes, as pure functions. No I/O."""

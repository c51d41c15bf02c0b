"""Looks after the transcript: erasure, retention and publishing."""

"""The record as exports and as a static site."""

"""The record of each class channel: its log, search, pages and publishing."""

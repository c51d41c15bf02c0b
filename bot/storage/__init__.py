"""The database: one module for each group of tables.

A table that holds anything about a person has the columns `person` (their id) and `at` (Unix
time). `!mydata` and `!forgetme` find it by those, and by nothing else.
"""

"""The mathematics of the course, in plain numpy, with one file for each algorithm.

X is (m, n), for m points with n features. A is X, or its polynomial terms, behind a column of ones,
so that the first weight is the bias. `!notebook` copies code from here into its cells.

The textbook's methods lose digits on awkward data. What prevents that is in `accuracy`.
"""

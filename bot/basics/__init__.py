"""`!sigmoid`, `!logit` and `!loss`."""

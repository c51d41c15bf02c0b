"""`!mydata`, `!forgetme` and the retention period."""

"""Classes, quizzes, review, the schedule and the report."""

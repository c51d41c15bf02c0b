"""mentorbot: the mentor of a machine-learning study group."""

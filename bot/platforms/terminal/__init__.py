"""The terminal classroom, and `mentorbot say`."""

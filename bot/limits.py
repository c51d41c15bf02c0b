"""What the bot refuses at once. Each limit is set above what a class brings."""

FILE_BYTES = 10 * 1024 * 1024
ROWS = 100_000
COLUMNS = 200

CLASSES = 20
DEGREE = 10
TERMS = 500

STEPS = 1_000_000
WORK_SECONDS = 10.0  # by estimate, before a job starts
TIMEOUT_SECONDS = 30.0  # the backstop, for when the estimate was wrong

# Commands of one person that may wait behind a slow job, and behind quick ones (a long paste).
WAITING_JOBS = 2
WAITING_COMMANDS = 50

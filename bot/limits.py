"""What the bot refuses at once. Each limit is set above what a class brings."""

FILE_BYTES = 10 * 1024 * 1024
ROWS = 100_000
COLUMNS = 200
UNPACKED_BYTES = 10 * FILE_BYTES  # of a workbook
CELLS = FILE_BYTES // 2  # of a sheet: as many as the largest CSV file can hold
TYPED_CHARACTERS = 1_000_000  # of a file of points in brackets, which are read more slowly
BRACKET_DEPTH = 8
LARGEST_NUMBER = 1e100  # squares and sums of anything larger overflow

BOARD_POINTS = 5_000
BOARD_FEATURES = 20
UNDO_STEPS = 30  # of one person in one room

# What one person may add to the disk in a day: some 2,000 plots, or 150 animations.
DAILY_BYTES = 50 * 1024 * 1024
COMMAND_BYTES = 5_000  # what each command counts for, besides its lines and files

CLASSES = 20
DEGREE = 10
TERMS = 500

STEPS = 1_000_000
WORK_SECONDS = 10.0  # by estimate, before a job starts
TIMEOUT_SECONDS = 30.0  # the backstop, for when the estimate was wrong

# Commands of one person that may wait behind a slow job, and behind quick ones (a long paste).
WAITING_JOBS = 2
WAITING_COMMANDS = 50

"""`mentorbot`, with a class that needs no time to read, and a wall clock that the storm can set."""

import os
import time
from pathlib import Path

if __name__ == "__main__":
    from bot.cli import main
    from bot.course.engine import pace

    offset, true_time = Path(os.environ["STORM_CLOCK"]), time.time
    time.time = lambda: true_time() + float(offset.read_text())
    pace.reading = lambda *_, **__: 0.1
    pace.SECOND_THOUGHTS = pace.ARRIVALS = pace.AFTER_COMMAND = 0.3
    pace.MOST_BUSY = 0.5
    main()

"""One package for each place where people meet the bot."""

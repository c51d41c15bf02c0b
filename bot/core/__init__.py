"""What every feature builds on: messages, commands, calls, sending and workers."""

"""What keeps running between messages."""

"""Pictures: scenes as plain values, and their forms as PNG, GIF and text."""

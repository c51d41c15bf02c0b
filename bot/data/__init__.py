"""Points and tables, from what people type and save. No I/O beyond the built-in sets."""

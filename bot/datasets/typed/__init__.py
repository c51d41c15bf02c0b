"""Points as people type them."""

"""How the sorter level looks and sounds."""

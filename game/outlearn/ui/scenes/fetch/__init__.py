"""How the fetch level looks and sounds."""

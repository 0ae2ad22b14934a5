"""Air hockey's scene."""

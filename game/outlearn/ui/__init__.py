"""The window and all that is drawn in it. Nothing else imports arcade or pyglet."""

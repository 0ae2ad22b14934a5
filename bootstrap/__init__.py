"""What run.py does. It runs before anything is installed, so it keeps to Python 3.9's standard library."""

"""The learning lab's mathematics, in NumPy alone: a grid world, tabular learners and Markov models."""

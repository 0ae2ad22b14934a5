"""The learning lab without its screens: a grid world, tabular learners, Markov models and saved work."""

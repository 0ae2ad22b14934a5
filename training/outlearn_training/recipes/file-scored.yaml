# For a level with a score of its own, where a first win is not the end of learning.
behaviors:
  Level:
    max_steps: 600000
outlearn:
  base: file
  description: Learns to win, and then to score more.
  evaluation_interval: 60000
  goal: {episodes: 64}

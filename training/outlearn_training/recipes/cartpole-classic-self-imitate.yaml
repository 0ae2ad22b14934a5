# Laid over self-imitate.yaml on cartpole/classic.
behaviors:
  SelfImitation:
    max_steps: 6000000
outlearn:
  description: Keeps Gymnasium's pole up by copying its own best episodes.
  self_imitation:
    episodes: 1000
    keep: 0.1
    updates: 200
  evaluation_interval: 50000
  goal:
    success_rate: 1.0
    mean_score: 450  # a model that merely lasts may still be drifting towards a wall
    episodes: 500

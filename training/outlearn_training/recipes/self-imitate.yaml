# Laid over a stage's own recipe by --method self-imitate. The stage's network, sensing and goal stay.
behaviors:
  SelfImitation:
    hyperparameters:
      batch_size: 512
      learning_rate: 3.0e-3
      learning_rate_schedule: constant
    max_steps: 10000000
outlearn:
  description: Plays at random, then copies its own best episodes, again and again.
  method: self-imitate
  self_imitation:
    episodes: 256
    keep: 0.1
    updates: 100
  action_range: 1
  evaluation_interval: 200000

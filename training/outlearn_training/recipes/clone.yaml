# Laid over a stage's own recipe by --method clone. The stage's network and sensing stay.
behaviors:
  Clone:
    hyperparameters:
      batch_size: 256
      learning_rate: 3.0e-3
      learning_rate_schedule: linear
    max_steps: 1024000  # demonstrated decisions studied: 4,000 batches
outlearn:
  description: Copies the stage's demonstrations.
  method: clone
  action_range: 1
  evaluation_interval: 102400
  goal:
    episodes: 100

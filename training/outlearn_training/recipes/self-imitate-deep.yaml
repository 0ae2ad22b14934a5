behaviors:
  SelfImitation:
    hyperparameters:
      batch_size: 256
      learning_rate: 5.0e-4
      learning_rate_schedule: constant
    network_settings:
      normalize: true
    max_steps: 2000000
outlearn:
  description: Self-imitation with five ReLU layers, far more than the task needs.
  stages: [cartpole/classic]
  method: self-imitate
  layers: [128, 256, 512, 256, 128]
  activation: relu
  self_imitation:
    episodes: 400
    keep: 0.1
    updates: 40
  action_range: 1
  evaluation_interval: 30000
  goal:
    success_rate: 1.0
    episodes: 200

behaviors:
  CartPole:
    trainer_type: dqn
    hyperparameters:
      batch_size: 256
      buffer_init_steps: 2000
      learning_rate: 2.0e-3
      learning_rate_schedule: linear
      steps_per_update: 32
      target_update_interval: 100000
      n_steps: 2
      exploration_fraction: 0.3
      exploration_final_eps: 0.05
outlearn:
  base: cartpole-balance
  seed: 1
  arenas: 64
  activation: relu
puzzle:
  title: Old news
  story: This one learns what each move is worth, from the forecasts of a frozen copy of itself. That copy was made before it knew anything.
  lesson: In DQN, news of a fall travels back only a few moves each time that the copy is replaced. With an old copy, it never sees trouble coming.
  stage: cartpole/balance
  controls:
    target_update_interval:
      title: Age of the copy
      help: How much practice passes before the copy is replaced with its present self.
      values: [500, 20000, 30000, 50000, 100000]
  budget: {steps: 64000}
  pass_mark: {success_rate: 0.8}
  stars: {measure: steps, two: 39000, three: 26000}
  hints:
    - Compare the age of the copy with its whole budget.
    - Replace the copy dozens of times.
  solution: {target_update_interval: 500}

behaviors:
  Labyrinth:
    trainer_type: sac
    hyperparameters:
      batch_size: 256
      buffer_size: 200000
      buffer_init_steps: 4000
      learning_rate: 2.0e-3
      learning_rate_schedule: linear
      tau: 0.02
      steps_per_update: 32
      init_entcoef: 0.02
    max_steps: 500000
environment_parameters:
  # With PPO's weights it learns to stand still, which never costs a fall.
  reward_progress: 0.02
  reward_fell: -3
  reward_rim: 0
outlearn:
  base: labyrinth
  description: Soft actor-critic, which needs fewer steps than PPO and more time for each.
  arenas: 64
  evaluation_interval: 32000
  goal: {success_rate: 0.9}

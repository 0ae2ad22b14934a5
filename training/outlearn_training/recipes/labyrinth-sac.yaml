behaviors:
  Labyrinth:
    trainer_type: sac
    hyperparameters:
      batch_size: 256
      buffer_size: 200000
      buffer_init_steps: 4000
      learning_rate: 1.0e-3
      learning_rate_schedule: linear
      tau: 0.02
      steps_per_update: 32
      init_entcoef: 0.02
    network_settings:
      normalize: false
    reward_signals:
      extrinsic:
        gamma: 0.9
    max_steps: 400000
environment_parameters:
  reward_rush: -0.4
  reward_fell: -2
  reward_rim: 0
outlearn:
  base: labyrinth-plain
  description: Soft actor-critic, which takes more time for each step than PPO.
  arenas: 64
  evaluation_interval: 32000
  goal: {success_rate: 0.8}

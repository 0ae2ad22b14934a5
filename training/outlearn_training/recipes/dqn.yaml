# Laid over a stage's own recipe by --method dqn. The stage's network, rewards and goal stay.
behaviors:
  Dqn:
    trainer_type: dqn
    hyperparameters:
      batch_size: 256
      buffer_size: 100000
      buffer_init_steps: 2000
      learning_rate: 2.0e-3
      steps_per_update: 32
      target_update_interval: 1024
      n_steps: 5
      exploration_fraction: 0.03
      exploration_final_eps: 0.05
outlearn:
  arenas: 64
  activation: relu

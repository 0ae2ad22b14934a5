# A quick dog brakes just before each stick. One that is paid for time from the start never finds that out:
# its actions grow far beyond full tilt, where exploring changes nothing. So early lessons make time so cheap
# that it pays to run up to a stick and stop short, and later ones pay for time.
behaviors:
  Fetch:
    trainer_type: ppo
    hyperparameters:
      batch_size: 2048
      learning_rate: 2.5e-3
      beta: 0.005
      epsilon: 0.2
      lambd: 0.87
      num_epoch: 2
    reward_signals:
      extrinsic:
        gamma: 0.975
    max_steps: 16000000
    time_horizon: 32
environment_parameters:
  reward_bump: -0.04
  reward_chasing:
    curriculum:
      - {name: run, value: -1, completion_criteria: {measure: progress, threshold: 0.02}}
      - {name: stop short, value: -0.2, completion_criteria: {measure: progress, threshold: 0.08}}
      - {name: creep in, value: -0.45, completion_criteria: {measure: progress, threshold: 0.12}}
      - {name: race, value: -1}
  reward_approach:
    curriculum:
      - {name: brake, value: 0.3, completion_criteria: &has_braked {measure: progress, threshold: 0.18}}
      - {name: race, value: 0.1}
  reward_throw_distance:
    curriculum:
      - {name: brake, value: -0.35, completion_criteria: *has_braked}
      - {name: race, value: -0.17}
  reward_fetched:
    curriculum:
      - {name: brake, value: 0, completion_criteria: *has_braked}
      - {name: race, value: 1.5}  # about what a stick costs, so that the unseen last one is no surprise
  stage_mix:
    curriculum:
      - {name: brake, value: 0, completion_criteria: *has_braked}
      - {name: race, value: 0.5}
outlearn:
  stages: [fetch/park]
  seed: 1
  arenas: 512
  layers: [128, 64, 64]
  activation: relu
  action_range: 1
  entropy_over_axes: sum
  initial_std: 0.5
  clip_value_loss: false
  evaluation_interval: 2000000

# A long run of self-play.
behaviors:
  Level:
    hyperparameters:
      learning_rate: 2.0e-3
      beta: 0.01
      batch_size: 1024
    max_steps: 1500000
outlearn:
  base: file-duel
  stages: [file/sumo]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}

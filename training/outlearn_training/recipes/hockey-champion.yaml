# It goes on from the groundwork, with more bumpers, and with the script among its opponents.
behaviors:
  Hockey:
    init_path: hockey-groundwork
    hyperparameters:
      batch_size: 8192
      learning_rate: 1.0e-3
      beta: 0.006
    max_steps: 130000000
environment_parameters:
  other_table: 0.75
outlearn:
  base: hockey-groundwork
  opponents: [scripted]
  opponent_share: 0.4

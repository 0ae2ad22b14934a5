# It goes on from the groundwork, against the script for two thirds of the time and the rival for the rest.
behaviors:
  SorterDuel:
    init_path: sorter-duel-groundwork
    hyperparameters:
      batch_size: 8192
      learning_rate: 1.0e-3
    max_steps: 60000000
outlearn:
  base: sorter-duel-groundwork
  opponents: [scripted, scripted, rival]
  opponent_share: 1

# The second part of the champion's training: two thirds against the script, and the rest against the rival.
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

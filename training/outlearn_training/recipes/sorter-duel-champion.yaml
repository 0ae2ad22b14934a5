# It goes on from the sparring, with smaller steps and less chance in its moves.
behaviors:
  SorterDuel:
    init_path: sorter-duel-sparring
    hyperparameters:
      learning_rate: 5.0e-4
      beta: 0.001
    max_steps: 30000000
outlearn:
  base: sorter-duel-sparring

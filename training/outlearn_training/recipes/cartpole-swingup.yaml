behaviors:
  CartPole:
    hyperparameters:
      beta: 0.01
environment_parameters:
  raised_start: 0.5
outlearn:
  base: cartpole-balance
  description: Begins half its practice part of the way up, so that it learns the catch early.

outlearn:
  base: cartpole-balance
  description: Carries the pole from flag to flag.

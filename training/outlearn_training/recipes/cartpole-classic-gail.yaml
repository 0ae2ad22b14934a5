outlearn:
  base: cartpole-balance-gail

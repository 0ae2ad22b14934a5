behaviors:
  SorterDuel:
    hyperparameters: {learning_rate: 5.0e-3, lambd: 0.8}
    reward_signals:
      extrinsic: {gamma: 0.95}
environment_parameters:
  reward_bump: 0.3
  reward_scored: 1
  reward_conceded: 0
  reward_approach: 0.05
  reward_wrong_tile: -0.2
outlearn:
  base: sorter-duel
puzzle:
  title: Bumper cars
  story: It was paid for shoving, to make it a tough opponent. It practises against itself, and the two have forgotten the race.
  lesson: In self-play, both seats get the same pay. If something pays both at once, they do it together, and neither tries to win.
  stage: sorter/duel
  controls:
    reward_bump:
      title: Pay for a bump
      help: A hard bump earns this about ten times over.
      values: [0, 0.1, 0.3, 1]
    reward_scored:
      title: Pay for a tile
      help: What it earns for reaching the next tile first.
      values: [0.25, 1, 2]
  budget: {steps: 286720}
  pass_mark: {success_rate: 0.6, opponents: [rookie], round_seconds: 20}
  stars: {measure: success_rate, two: 0.75, three: 0.85}
  hints:
    - A tile pays one robot. Who is paid for a bump?
    - If shoving helps it to take tiles, it will shove for nothing.
  solution: {reward_bump: 0, reward_scored: 1}

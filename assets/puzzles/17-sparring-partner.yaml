behaviors:
  Hockey:
    hyperparameters: {learning_rate: 8.0e-3, lambd: 0.8}
    reward_signals:
      extrinsic: {gamma: 0.95}
environment_parameters:
  reward_approach: 0.15
  reward_crossing: 0
outlearn:
  base: hockey-plain
  opponents: [random]
  opponent_share: 1
puzzle:
  title: Sparring partner
  story: It beats its sparring partner, who flails about at random. Then it meets somebody who hits the puck back.
  lesson: An agent learns what beats its partner, and no more. In self-play its partner improves whenever it does.
  stage: hockey/table
  controls:
    opponent_share:
      title: Games with the partner
      help: The share of its practice against that partner. In the rest, it plays itself.
      values: [0, 0.5, 0.95, 1]
    reward_conceded:
      title: Cost of losing a point
      help: Winning a point pays 1.
      values: [-30, -10, -1]
  budget: {steps: 491520}
  pass_mark: {success_rate: 0.85, opponents: [rookie], round_seconds: 60}
  stars: {measure: success_rate, two: 0.92, three: 0.97}
  hints:
    - A higher cost cannot teach it to stop shots that nobody takes.
    - Who is always exactly as good as it is?
  solution: {opponent_share: 0, reward_conceded: -1}

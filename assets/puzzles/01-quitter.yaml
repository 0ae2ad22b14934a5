behaviors:
  CartPole:
    hyperparameters: {learning_rate: 0.02, learning_rate_schedule: linear, num_epoch: 2}
environment_parameters:
  reward_upright: -0.1
outlearn:
  base: cartpole-plain
puzzle:
  title: The quitter
  story: Its job is to keep the pole up. After all that practice, it throws the pole down as fast as it can.
  lesson: An agent does what pays, not what you meant. If every moment costs, it ends the round. Choosing what pays is called reward design.
  stage: cartpole/tutorial
  controls:
    reward_upright:
      title: Pay for staying up
      help: What it gets for each moment with the pole up. Below zero, that is a fine.
      values: [-3, -1, -0.3, -0.1, -0.03, 0, 0.1, 1]
  budget: {steps: 122880}
  pass_mark: {success_rate: 0.8}
  stars: {measure: steps, two: 62000, three: 40000}
  hints:
    - It wants only the highest total. What does a long round add up to?
    - It is fined for every moment that the pole stays up. Pay it instead.
    - Hitting the end of the rail costs 75, so a tiny wage is not worth the risk. Try 0.1 or more.
  solution: {reward_upright: 0.1}

behaviors:
  Labyrinth:
    hyperparameters: {learning_rate: 0.03}
    network_settings: {hidden_units: 32}
environment_parameters:
  random_starts: 0
  practice_seconds: 25
  reward_progress: 0
  reward_rush: 0
  reward_time: 0
  reward_fell: -1
  reward_finished: 10
outlearn:
  base: labyrinth-plain
  arenas: 128
  demos: true
  cloning: {updates_before_ppo: 300, player: person, most_episodes: 0}
puzzle:
  title: Show me once
  story: It is paid at the finish and nowhere else, and it has never been there. You may show it the way once.
  lesson: One example turns a hopeless search into polishing. Gentle corrections keep what it was shown, and rough ones wipe it out.
  stage: labyrinth/02
  controls:
    demonstrations:
      title: Show it the way
      help: Whether it first copies your newest finished round.
      values: [0, 1]
      labels: ["No", Once]
    learning_rate:
      title: Size of a correction
      help: How far it changes its brain each time that it studies its practice.
      values: [0.001, 0.003, 0.03, 0.05, 0.1]
  budget: {steps: 61440, demonstrations: 1}
  pass_mark: {success_rate: 0.8, round_seconds: 30}
  stars: {measure: score, two: 9, three: 7.5}
  hints:
    - No amount of wobbling will take it through the whole board.
    - If it forgets what you showed it, its corrections are too rough.
  solution: {demonstrations: 1, learning_rate: 0.003}

# A lesson of the pupil's, laid over the stage's own recipe.
behaviors:
  Lesson:
    max_steps: 160000
outlearn:
  cloning: {updates_before_ppo: 500}
  evaluation_interval: 80000
  goal: {episodes: 24, round_seconds: 25}

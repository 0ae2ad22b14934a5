"""The fixed shortcuts. Each key means one thing on every screen, as do those in `settings.DEFAULT_KEYS`."""

from arcade import key

TRAIN = key.T
LEARN = key.L  # the pupil learns from the person
PLAY = key.G  # the person has a go
WATCH = key.V
HINT = key.H
MORE = key.M  # more controls, or more detail
SAVE = key.K
SHARE = key.F
COMPARE = key.C
DELETE = key.DELETE

"""The names that stand for a built-in player wherever a model is named. No run or file may pass for one."""

TIERS = ("rookie", "rival", "champion")  # weakest first
STYLED = ("wall", "banker")  # hockey's other opponents; elsewhere, a run may have such a name
SCRIPTED, RANDOM, KEYBOARD_SCRIPT = "scripted", "random", "keyboard-script"
PERSON = "person"  # who played a recording, when it was not a model or a script
NEXT_TO_BEAT, YOUR_BEST, YOUR_PUPIL = "next to beat", "your best", "your pupil"

RESERVED = (*TIERS, "blind", SCRIPTED, RANDOM, KEYBOARD_SCRIPT, PERSON, NEXT_TO_BEAT, YOUR_BEST, YOUR_PUPIL)
MAX_GHOSTS = 3  # in one race


def is_reserved(name: str) -> bool:
    return name.casefold() in RESERVED

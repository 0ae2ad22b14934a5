"""Finds the actions among a stranger's outputs, which may hold actions or scores under any name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from outlearn.sim import Array, Spec

# Names settle only which of several outputs that fit is meant.
LIKELY_NAME = re.compile(r"action|logit|policy|mean|^mu$", re.IGNORECASE)
UNLIKELY_NAME = re.compile(r"std|sigma|log_?p|entropy|critic|state|hidden|value|^vf?$", re.IGNORECASE)


@dataclass(frozen=True)
class Decoding:
    """How to turn these outputs, side by side, into actions."""

    outputs: tuple[str, ...]
    width: int
    meaning: str
    to_actions: Callable[[Array], Array] = np.asarray


def find_decoding(spec: Spec, answers: Mapping[str, Array]) -> Decoding | None:
    """The likeliest way to read a graph's `answers` to some real observations, if any fits."""
    decodings = _discrete_decodings(spec, answers) if spec.branches else _continuous_decodings(spec, answers)
    return min(decodings, key=lambda decoding: _doubt(decoding.outputs[0], answers), default=None)


def wanted(spec: Spec) -> str:
    if not spec.branches:
        return f"{spec.action_shape[0]} continuous actions"
    parts = len(spec.branches)
    return f"{parts} whole number{'s' if parts > 1 else ''} or {sum(spec.branches)} scores"


def _doubt(name: str, answers: Mapping[str, Array]) -> tuple[bool, bool, bool]:
    values = answers[name]
    constant = values.dtype.kind == "f" and bool((values == values[0]).all())  # such as a fixed spread
    return bool(UNLIKELY_NAME.search(name)), not LIKELY_NAME.search(name), constant


def _discrete_decodings(spec: Spec, answers: Mapping[str, Array]) -> list[Decoding]:
    """Likeliest first."""
    branches = spec.branches

    def best_scored(scores: Array) -> Array:
        return np.stack([part.argmax(1) for part in np.split(scores, np.cumsum(branches)[:-1], 1)], 1)

    floats = {name: values for name, values in answers.items() if values.dtype.kind == "f"}
    single = [name for name, values in answers.items() if values.shape[1] == len(branches)]
    decodings = [Decoding((name,), len(branches), "the action") for name in single if name not in floats]
    decodings += [
        Decoding((name,), sum(branches), "a score for each action", best_scored)
        for name, values in answers.items()
        if values.shape[1] == sum(branches)
    ]
    heads = {name: values.shape[1] for name, values in floats.items() if values.shape[1] > 1}
    if len(branches) > 1 and tuple(heads.values()) == branches:
        meaning = "scores for each part of the action"
        decodings.append(Decoding(tuple(heads), sum(branches), meaning, best_scored))
    for name in single:
        values = answers[name]
        if name in floats and (values == np.rint(values)).all():
            decodings.append(Decoding((name,), len(branches), "the action"))
        elif len(answers) == 1 and branches == (2,) and ((values >= 0) & (values <= 1)).all():
            decodings.append(Decoding((name,), 1, "the probability of action 1", np.rint))
    return decodings


def _continuous_decodings(spec: Spec, answers: Mapping[str, Array]) -> list[Decoding]:
    (axes,) = spec.action_shape
    widths = {name: values.shape[1] for name, values in answers.items() if values.dtype.kind == "f"}
    if exact := [name for name in widths if widths[name] == axes]:
        return [Decoding((name,), axes, "the action, clipped to ±1") for name in exact]
    doubled = [name for name in widths if widths[name] == 2 * axes]
    meaning = "the means of the action, then their spreads"
    return [Decoding((name,), 2 * axes, meaning, lambda both: both[:, :axes]) for name in doubled]

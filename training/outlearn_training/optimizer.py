"""Torch's fused Adam, without the second that it takes to import torch's compiler."""

from inspect import unwrap

import torch
from torch.optim.optimizer import ParamsT


class Adam(torch.optim.Adam):
    """Torch wraps these methods to hide them from a compiler that we never use, and each wrapper imports it.

    Weight decay is decoupled, as in AdamW.
    """

    add_param_group = unwrap(torch.optim.Adam.add_param_group)
    zero_grad = unwrap(torch.optim.Adam.zero_grad)
    state_dict = unwrap(torch.optim.Adam.state_dict)
    load_state_dict = unwrap(torch.optim.Adam.load_state_dict)
    step = torch.no_grad()(unwrap(torch.optim.Adam.step))

    def __init__(self, parameters: ParamsT, lr: float = 1e-3, eps: float = 1e-8) -> None:
        super().__init__(parameters, lr, eps=eps, fused=True, decoupled_weight_decay=True)

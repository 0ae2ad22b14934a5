import pytest
import torch
import yaml

from outlearn.api.names import named_stage
from outlearn.runs.config import load_config

torch.set_num_threads(1)


@pytest.fixture
def configure(tmp_path):
    """Makes a config whose rounds take a moment."""

    def configure(stage, behavior=None, parameters=None, **outlearn):
        document = {
            "behaviors": {"Test": {"time_horizon": 8, **(behavior or {})}},
            "environment_parameters": parameters or {},
            "outlearn": {"arenas": 8, "layers": [16], **outlearn},
        }
        path = tmp_path / "config.yaml"
        path.write_text(yaml.safe_dump(document))
        return load_config(named_stage(stage), str(path))

    return configure

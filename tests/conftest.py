import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a data folder of its own, with spaces and accents in its name."""
    folder = tmp_path / "données de Zoë"
    monkeypatch.setenv("OUTLEARN_HOME", str(folder))
    return folder

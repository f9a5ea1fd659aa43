import pytest

from tui.driver import opened


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has its own working folder and its own history."""
    monkeypatch.setattr(
        "smoothlab_tui.session.history.user_state_path", lambda name: tmp_path / "state" / name
    )
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def exercise():
    """The classic exercise, to use as `async with exercise as screen`."""
    return opened("coding", method="laplace", order=2)

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """Published cases and data sets, which are kept beside the checkout and not in it."""
    if not SHARED.is_dir():
        pytest.skip("there is no ../shared folder of published data beside this checkout")
    return SHARED

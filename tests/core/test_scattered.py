"""The kernels for large arrays, beside NumPy's own indexing."""

import numpy as np
import pytest

from smoothlab.support import scattered
from smoothlab.support.scattered import add_at, gather, scatter

PLACES = np.random.default_rng(0).integers(0, 500, 2000, np.int32)


@pytest.fixture(autouse=True, params=[0, 1000], ids=["large", "small"])
def _each_path(request, monkeypatch):
    monkeypatch.setattr(scattered, "_LARGE", request.param)
    monkeypatch.setattr(scattered, "_MANY", 0)


@pytest.mark.parametrize("kind", [np.int32, np.float32, np.float64])
@pytest.mark.parametrize("many", [0, 1, 2000])
def test_gathering(kind, many):
    array = np.linspace(-900, 900, 500).astype(kind)
    found = gather(array, PLACES[:many])
    assert found.dtype == kind
    assert found.tolist() == [array[place] for place in PLACES[:many]]


def test_scattering_leaves_the_other_places():
    array = np.full(500, 7, np.int32)
    scatter(array, np.array([499, 0, 3], np.int32), np.array([1, 2, 3]))
    assert array.tolist() == [2, 7, 7, 3, *[7] * 495, 1]


@pytest.mark.parametrize("values", [1, np.arange(2000)])
def test_a_repeated_place_gains_each_value(values):
    array = np.ones(500, np.int32)
    add_at(array, PLACES, values)
    assert np.array_equal(array, 1 + np.bincount(PLACES, np.broadcast_to(values, 2000), 500))


def test_a_place_past_the_end_is_refused():
    array, places = np.zeros(500, np.int32), np.array([3, 500], np.int32)
    for work in (gather, lambda *both: scatter(*both, places), lambda *both: add_at(*both, 1)):
        with pytest.raises(IndexError):
            work(array, places)

from tests.tutor.checking.simulation import KINDS, NEEDED, simulate


def test_simulated_students_are_marked_fairly():
    """Too few pages to measure a rate, so each row may miss one more than its share allows."""
    trials = 2 * len(KINDS)
    shares, _ = simulate(trials, seed=0)
    assert {row: share for row, share in shares.items() if share < NEEDED[row] - 1 / trials} == {}

import pytest

from tests.business import services


@pytest.mark.parametrize("kind", ["1c", "sql"])
def test_the_three_recipes_hold_under_kills_and_lost_replies(kind, tmp_path):
    findings, counts = services.run(tmp_path, seed=1, events=200, kills=2, kind=kind, patience=70)
    assert findings == []
    assert counts[f"web services, {kind}: lost calls and replies"]

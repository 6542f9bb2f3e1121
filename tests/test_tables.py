from pathlib import Path

from write_tables import fresh_tables, out_of_date

from feltmath.rulefile.built_in import built_in_games

LEFT_TO_CI = {"chase-the-flush", "face-up-pai-gow", "pai-gow-poker"}  # which runs write_tables.py --check


def test_the_pinned_tables_equal_a_fresh_count():
    fresh = fresh_tables(name for name in built_in_games() if name not in LEFT_TO_CI)
    stale = [name for name in out_of_date(fresh) if Path(name).stem not in LEFT_TO_CI]
    assert (len(fresh) > 0, stale) == (True, []), "run scripts/write_tables.py if the change is meant"

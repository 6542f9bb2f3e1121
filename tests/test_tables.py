from write_tables import fresh_tables

from feltmath.rulefile.built_in import built_in_games

LEFT_TO_CI = {"chase-the-flush", "face-up-pai-gow", "pai-gow-poker"}  # which runs write_tables.py --check


def test_the_pinned_tables_equal_a_fresh_count():
    fresh = fresh_tables(name for name in built_in_games() if name not in LEFT_TO_CI)
    stale = [path.name for path, data in fresh.items() if path.read_bytes() != data]
    assert (len(fresh) > 0, stale) == (True, []), "run scripts/write_tables.py if the change is meant"

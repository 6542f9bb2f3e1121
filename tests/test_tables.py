from write_tables import TABLES, fresh_tables


def test_the_pinned_tables_equal_a_fresh_count():
    fresh = fresh_tables()
    assert set(TABLES.iterdir()) == set(fresh)
    stale = [path.name for path, content in fresh.items() if path.read_bytes() != content]
    assert stale == [], "run scripts/write_tables.py if the change is meant"

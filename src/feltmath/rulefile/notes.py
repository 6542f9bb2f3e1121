"""What a rule file says about its rules: where each comes from, and how sure it is. No hash rests on it."""

from dataclasses import replace

from feltmath.errors import unknown
from feltmath.model.game import RULE, Note, Wager
from feltmath.rulefile.inheritance import INHERITED, PAYTABLE_NOTES, READINGS
from feltmath.rulefile.keys import NOTE_KEYS
from feltmath.rulefile.section import Section


def set_notes_aside(section: Section) -> Section:
    """Moves a wager's notes into a section of their own, so that they stay out of its resolved rules."""
    notes = {name: value for name, value in section.table.items() if name in NOTE_KEYS}
    section.table = {name: value for name, value in section.table.items() if name not in NOTE_KEYS}
    return replace(section, table=notes, resolved={})


def check_the_paytables_named(notes: Section, wager: Section) -> None:
    named = notes.table.get(PAYTABLE_NOTES)
    paytables = wager.table.get("paytables")
    if isinstance(named, dict) and isinstance(paytables, dict):
        for name in named:
            if name not in paytables:
                notes.mistakes.add(notes.error(unknown("paytable", name, paytables), PAYTABLE_NOTES, name))


def with_notes(wager: Wager, section: Section, is_a_side_bet: bool) -> Wager:
    """Gives the wager with its notes attached. They have been checked already."""
    paytables = section.section(PAYTABLE_NOTES, required=False)
    readings = section.section(READINGS, required=False)
    inherited = section.section(INHERITED, required=False)
    is_optional = section.optional_value("optional")
    for topic in readings.table:  # a note on a question that this variant does not raise is kept too
        _read_note(readings.section(topic), Note())
    return replace(
        wager,
        note=Note(RULE, section.optional_value("source"), section.optional_value("note")),
        is_optional=is_a_side_bet if is_optional is None else is_optional,
        paytable_notes={name: _read_note(paytables.section(name), Note()) for name in paytables.table},
        inherited={name: inherited.value(name, store=list) for name in inherited.table},
        readings=tuple(
            replace(each, note=_read_note(readings.section(each.topic, required=False), each.note))
            for each in wager.readings
        ),
    )


def _read_note(section: Section, usual: Note) -> Note:
    basis = section.value("basis") if "basis" in section.table else usual.basis
    return Note(basis, section.optional_value("source"), section.optional_value("note"))

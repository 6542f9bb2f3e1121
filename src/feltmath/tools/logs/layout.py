"""Which line of a log is its header, and what each column holds."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from feltmath.documents.cells import Entry, tidy
from feltmath.documents.numerals import is_blank, looks_numeric
from feltmath.errors import CardError, FileError
from feltmath.model.cards import cards_given
from feltmath.model.rankings import squashed, words_in
from feltmath.tools.labels import columns
from feltmath.tools.labels.columns import CONTRIBUTION, COUNT, IGNORE, LABEL, NOTE, PAY, STAKE
from feltmath.tools.labels.meanings import names_an_outcome
from feltmath.tools.logs.opening import Opening

DEAL, TABLE, PLAY, BETS = "deal", "table", "play", "bets"
PLAYER_CARDS, DEALER_CARDS, UPCARD, BOARD_CARDS = "player-cards", "dealer-cards", "upcard", "board"
HELD, DRAWN, PLAYER_FRONT, DEALER_FRONT = "held", "drawn", "player-front", "dealer-front"
CARD_ROLES = (PLAYER_CARDS, DEALER_CARDS, UPCARD, BOARD_CARDS, HELD, DRAWN, PLAYER_FRONT, DEALER_FRONT)
REPLAY_ROLES = (*CARD_ROLES, PLAY, BETS)
ROLES = (*columns.ROLES, DEAL, TABLE, *REPLAY_ROLES)
PAY_IN_ALL = "pay for all the row's rounds"
ROLES_READ = (LABEL, PAY, PAY_IN_ALL, COUNT, STAKE, DEAL, TABLE, *REPLAY_ROLES)

# Matched against a title's words, in which "cards" is "card".
_TITLES = {
    DEAL: r"deal( id| no| nr| number)?",
    TABLE: r"(table|shoe)( id| no| nr| number| name)?",
    PLAY: r"play",
    BETS: r"bets",
    PLAYER_CARDS: r"(player s|players?|hole) card|dealt card|card dealt",
    DEALER_CARDS: r"dealer( s|s)? card",
    UPCARD: r"(dealer (s )?)?up ?card",
    BOARD_CARDS: r"board( card)?|community card|stub",
    HELD: r"(held|hold|kept)( card)?|card held",
    DRAWN: r"drawn( card)?|draw card|card drawn",
    PLAYER_FRONT: r"(player s|players?) (front|low)( hand| card)?|front( hand| card)?",
    DEALER_FRONT: r"dealer( s|s)? (front|low)( hand| card)?",
}
# These may as well head a name or an outcome, so the cells decide.
_TITLES_IF_OVER_CARDS = {
    PLAYER_CARDS: r"(player s|players?)( hand)?|hand|card|dealt( hand)?",
    DEALER_CARDS: r"dealer( s|s)?( hand)?",
    DRAWN: r"final( hand| card)?|draw",
}
_CURRENCY = re.compile(r"(?i)[\W_]*(?:in )?(?:(?<![a-z])(cents|pence|usd|eur|gbp)|[$€£])\W*$")
_ANY_TEXT = ("description", "name", "type", "event")  # titles that may head outcomes, or remarks
ROWS_THAT_SHOW_A_RISE = 10


@dataclass(frozen=True)
class LogLayout:
    header: list[str]  # empty, if there is none
    titles: list[str]  # one for each column
    roles: list[str | None]  # None for a column that is not read
    first_line: int  # after the header
    heading_lines: int  # the header, and any titles above it
    empty_so_far: list[int]  # columns of no known role that have shown nothing yet

    def columns(self, role: str) -> list[int]:
        return [column for column, own in enumerate(self.roles) if own == role]

    def title(self, role: str) -> str:
        return self.titles[self.roles.index(role)]

    @property
    def has_cards(self) -> bool:
        return PLAYER_CARDS in self.roles

    @property
    def has_pays(self) -> bool:
        return PAY in self.roles or PAY_IN_ALL in self.roles

    @property
    def read(self) -> dict[str, str]:
        """Gives the role of each column that is read, by its title."""
        return {title: role for title, role in zip(self.titles, self.roles, strict=True) if role}

    @property
    def unread(self) -> list[str]:
        return [title for title, role in zip(self.titles, self.roles, strict=True) if role is None]

    @property
    def may_include_the_stake(self) -> tuple[bool, ...]:
        """Gives the possible answers to whether a pay includes the stake: both, where its title does not say."""
        pay_columns = self.columns(PAY) + self.columns(PAY_IN_ALL)
        title = " ".join(self.titles[column] for column in pay_columns).lower()
        if re.search(r"for[ -](1|one)\b", title):
            return (True,)
        if re.search("net|profit", title) or not self.has_pays:
            return (False,)
        return (False, True)

    def is_in_cents(self, column: int) -> bool:
        currency = _CURRENCY.search(self.titles[column])
        return bool(currency and (currency[1] or "").lower() in ("cents", "pence"))


def find_layout(place: str, opening: list[Entry], chosen: Mapping[str, str], mapped: Collection[str]) -> LogLayout:
    """Goes by the first rows that hold anything. `chosen` and `mapped` are the titles and labels that the user gave."""
    header_index = _header_index(opening, chosen)
    header: list[str] = []
    heading_lines = 0
    if header_index is not None:
        header = [tidy(cell) for cell in opening[header_index].cells]
        heading_lines = header_index + 1
    entries = opening[heading_lines:]
    table = Opening(header, [each for each in entries if list(map(tidy, each.cells)) != header], place)
    if not table.entries:
        raise FileError(f"{place}: has no rounds")
    width = len(header) if header else max(len(entry.cells) for entry in entries)
    table.roles = [_titled(table, column, chosen) for column in range(width)]
    given = [column for column in range(width) if squashed(table.title(column)) in chosen]
    _settle_labels(table, given, mapped)
    for column in range(width):
        if column not in given and table.all_numeric(column):
            table.roles[column] = _role_of_numbers(table, column)
    _refuse_cards_left_unread(table, given)
    roles = _roles_read(table)
    titles = [table.title(column) for column in range(width)]
    empty = [column for column in range(width) if not table.roles[column] and not _texts(table, column)]
    first_line = opening[0].number if header_index is None else opening[header_index].number + 1
    return LogLayout(header, titles, roles, first_line, heading_lines, empty)


def _roles_of(title: str, chosen: Mapping[str, str]) -> tuple[str, ...]:
    if squashed(title) in chosen:
        return (chosen[squashed(title)],)
    words = " ".join(words_in(title))
    if roles := tuple(role for role, pattern in _TITLES.items() if re.fullmatch(pattern, words)):
        return roles
    return columns.roles_of(_CURRENCY.sub("", title), {})


def _holds_cards(text: str) -> bool:
    try:
        return len(cards_given(text)) > 1
    except CardError:
        return False


def _header_index(opening: list[Entry], chosen: Mapping[str, str]) -> int | None:
    """Finds the header: of the lines before the first round, it is the one with the most titles that are known."""
    known: list[int] = []  # how many titles, for each line
    for entry in opening:
        cells = list(map(tidy, entry.filled))
        outcomes = [cell for cell in cells if names_an_outcome(cell) and not _roles_of(cell, chosen)]
        numbers = list(filter(looks_numeric, cells))
        is_below_titles = max(known, default=0) > 1
        if outcomes or any(map(_holds_cards, cells)) or numbers == cells or (numbers and is_below_titles):
            break
        is_a_sentence = len(cells) == 1 and len(cells[0].split()) > 2
        if numbers or is_a_sentence:
            known.append(0)
        else:
            known.append(len([cell for cell in cells if _roles_of(cell, chosen)]))
    if any(known):
        return known.index(max(known))
    # Failing a known title, a first row of several cells that is no round must be the header.
    if known and len(opening[0].filled) > 1 and not any(map(looks_numeric, opening[0].filled)):
        return 0
    return None


def _texts(table: Opening, column: int) -> list[str]:
    cells = [entry.cell(column) for entry in table.entries]
    return [tidy(cell) for cell in cells if not is_blank(cell)]


def _mostly(answers: Sequence[bool]) -> bool:
    return 2 * answers.count(True) > len(answers)


def _mostly_holds_cards(table: Opening, column: int) -> bool:
    return _mostly([_holds_cards(text) for text in _texts(table, column)])


def _titled(table: Opening, column: int, chosen: Mapping[str, str]) -> tuple[str, ...]:
    """Gives the roles that a column may have, going by its title."""
    title = table.title(column)
    for role, pattern in _TITLES_IF_OVER_CARDS.items():
        may_be_cards = squashed(title) not in chosen and re.fullmatch(pattern, " ".join(words_in(title)))
        if may_be_cards and _mostly_holds_cards(table, column):
            return (role,)
    return _roles_of(title, chosen)


def _settle_labels(table: Opening, given: Collection[int], mapped: Collection[str]) -> None:
    """Free text must not pass for outcomes, nor a number for a label."""
    titled = [column for column, roles in enumerate(table.roles) if roles == (LABEL,)]
    is_alone = len(titled) == 1

    def is_an_outcome(text: str) -> bool:
        return squashed(text) in mapped or names_an_outcome(text, is_sure=not is_alone)

    for column in titled:
        if column in given:
            continue
        if table.mostly_numeric(column) and not is_alone:
            table.roles[column] = ()
        elif squashed(table.title(column)) in _ANY_TEXT:
            is_all_there_is = is_alone and (PAY,) not in table.roles
            if not is_all_there_is and not _mostly([is_an_outcome(text) for text in _texts(table, column)]):
                table.roles[column] = (NOTE,)
    if not titled and (PLAYER_CARDS,) not in table.roles:
        table.find_the_labels()


def _role_of_numbers(table: Opening, column: int) -> tuple[str, ...]:
    """Gives the roles of a column that holds only numbers, going by its title and the other columns."""
    title = " ".join(words_in(table.title(column)))
    roles = table.roles[column]
    others = [own[0] for n, own in enumerate(table.roles) if own and n != column and not _is_a_serial(table, n)]
    if title in ("result", "return") or (len(table.roles) == 1 and roles != (COUNT,)):
        return (PAY,)
    if roles == (CONTRIBUTION,) and PAY not in others:
        if COUNT not in others:
            return (PAY,)
        return (PAY_IN_ALL,) if title.startswith("total") else roles
    is_the_second_of_two = len(table.roles) == 2 and column == 1
    if not table.header and is_the_second_of_two and len(table.entries) > 2 and not _repeats(table):
        return (COUNT,)
    if not roles and title == "wager":
        return (STAKE,)
    if _is_a_serial(table, column):
        return (NOTE,)
    if not roles:
        # It may be what was paid, or how many rounds there were. Passing over it could hide a fault.
        raise FileError(f"{table.place}: {what_is(table.title(column))}")
    return roles


def what_is(title: str) -> str:
    return f'what is the column {title!r}? Say --column "{title}=count", =pay, =stake or =ignore'


def _refuse_cards_left_unread(table: Opening, given: Collection[int]) -> None:
    """A log that could be replayed must not pass on its outcomes alone."""
    roles = [own[0] for own in table.roles if own]
    if PLAYER_CARDS in roles:
        return
    for column, own in enumerate(table.roles):
        holds_cards = column not in given and _mostly_holds_cards(table, column)
        if holds_cards or set(own) & set(CARD_ROLES):
            title = table.title(column)
            raise FileError(
                f"{table.place}: {title!r} holds cards, but a replay also needs a column of {PLAYER_CARDS}. "
                f'Name it with --column "TITLE={PLAYER_CARDS}", or leave the cards out with --column "{title}={IGNORE}"'
            )


def _repeats(table: Opening) -> bool:
    """Says whether an outcome comes twice, as it does with a row for each round and does not in a table of counts."""
    telling = [column for column, roles in enumerate(table.roles) if roles and roles[0] in (LABEL, PAY)]
    kinds = {tuple(entry.cell(column) for column in telling) for entry in table.entries}
    return len(kinds) < len(table.entries)


def _is_a_serial(table: Opening, column: int) -> bool:
    """Says whether a column counts upwards, as the numbers of rounds do."""
    roles = table.roles[column]
    if roles and roles[0] != COUNT:
        return False
    numerals = [table.numeral(entry, column) for entry in table.entries]
    values = [numeral.value for numeral in numerals if numeral]
    steps = [later - earlier for earlier, later in pairwise(values)]
    rises = sum(step > 0 for step in steps)
    if set(steps) == {1}:
        return not roles or _repeats(table)
    return rises >= ROWS_THAT_SHOW_A_RISE and min(steps) >= 0 and _repeats(table)


def _roles_read(table: Opening) -> list[str | None]:
    """Gives each column's one role, or None for a column that is not read."""
    roles: list[str | None] = [own[0] if own and own[0] in ROLES_READ else None for own in table.roles]
    if PLAYER_CARDS in roles:
        unused = [LABEL, PAY_IN_ALL]
        if COUNT in roles:
            name = table.title(roles.index(COUNT))
            raise FileError(f'{table.place}: a row with cards is one round; say --column "{name}={IGNORE}"')
    else:
        unused = list(REPLAY_ROLES)
        if COUNT in roles:
            unused.append(DEAL)
    if DEAL not in roles or DEAL in unused:
        unused.append(TABLE)
    roles = [None if role in unused else role for role in roles]
    if not {LABEL, PAY, PAY_IN_ALL, PLAYER_CARDS} & set(roles):
        raise FileError(f"{table.place}: no column of cards, outcomes or net results was found; name one with --column")
    for role in ROLES_READ:
        titles = [table.title(column) for column, own in enumerate(roles) if own == role]
        if len(titles) > 1 and role not in (LABEL, TABLE):
            raise FileError(
                f'{table.place}: {titles} are each a {role}; leave one, with --column "{titles[0]}={IGNORE}"'
            )
    return roles

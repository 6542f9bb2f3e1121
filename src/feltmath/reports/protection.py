"""What protection prints and draws."""

from collections.abc import Iterator

from feltmath.assurance.protection.edges import (
    STANDARD_ERRORS_TO_BE_SURE,
    Edge,
    Protection,
    favours_the_player,
    is_safe,
)
from feltmath.reports.document import Block, Bullets, Cell, Chart, Document, Figure, Heading, Series, Table, Text
from feltmath.reports.figures import capital, percent, whole
from feltmath.rules.amounts import in_a_list

COLUMNS = ["Player's edge", "Standard error", "Found by", "Favours"]


def protection_document(found: Protection) -> Document:
    return Document(f"{found.as_dict()['game']}: what seen cards are worth", list(protection_blocks(found, 2)))


def protection_blocks(found: Protection, level: int) -> Iterator[Block]:
    record, as_dealt = found.as_dict(), found.exposed[0]
    stake = f", at a stake of ${record['stake']}" if record["stake"] else ""
    yield Text(
        f"The player's edge per {record['unit']}, with the best play, under paytable {record['paytable']}{stake}."
    )
    yield Bullets(list(conclusions(found)))
    yield Heading("Exposed cards", level)
    rows = [[capital(_seen(edge, as_dealt)), *_cells(edge)] for edge in found.exposed]
    yield Table(["The player sees", *COLUMNS], rows)
    yield Heading("Shared hands", level)
    yield Table(["Seats", *COLUMNS], [[whole(edge.seats), *_cells(edge)] for edge in found.collusion])
    note = "Each player sees every hand at the table, and plays for that seat alone."
    if any(edge.expected_value is None for edge in (*found.exposed, *found.collusion)):
        note += (
            f" An estimate samples the cards that are seen, with seed {record['seed']}, and counts the rest exactly. "
            f"It is taken to favour one side only if it lies {STANDARD_ERRORS_TO_BE_SURE} standard errors from 0."
        )
    yield Text(note, "note")
    for each in found.out_of_reach:
        yield Text(f"Out of reach, and so not known to be safe: {each}.", "warning")


def _edge(edge: Edge) -> Figure:
    return percent(edge.player_edge, 2) if edge.expected_value is None else percent(edge.expected_value)


def _signed(edge: Edge) -> str:
    about = "about " if edge.expected_value is None else ""
    return f"{about}{'+' if edge.player_edge > 0 else ''}{percent(edge.player_edge, 2).text}"


def _cells(edge: Edge) -> list[Cell]:
    side = "the house" if is_safe(edge) else "THE PLAYER" if favours_the_player(edge) else "too close to say"
    if edge.expected_value is not None:
        return [_edge(edge), "", "exact count", "neither" if edge.expected_value == 0 else side]
    return [_edge(edge), percent(edge.standard_error, 3), f"estimate from {edge.deals_sampled:,} deals", side]


def _seen(edge: Edge, as_dealt: Edge) -> str:
    if edge.board_cards != as_dealt.board_cards:
        places = [str(place) for place in edge.board_cards if place not in as_dealt.board_cards]
        return f"board card{'s' if places[1:] else ''} {in_a_list(places)} from the start"
    cards = f"{edge.dealer_cards} of the dealer's cards"
    if edge == as_dealt:
        return f"{cards}, as the rules say" if edge.dealer_cards else "only what the rules show"
    return cards


def conclusions(found: Protection) -> Iterator[str]:
    as_dealt, *slips = found.exposed
    if not is_safe(as_dealt):
        yield f"The player has the edge already, with no more than the rules show: {_signed(as_dealt)}."
        return
    turning = [edge for edge in slips if not is_safe(edge)]
    extra = {edge: edge.dealer_cards + len(edge.board_cards) for edge in turning}
    if least := [edge for edge in turning if extra[edge] == min(extra.values())]:
        ways = in_a_list([f"{_seen(edge, as_dealt)} ({_signed(edge)})" for edge in least], "or")
        verb = "turns" if all(map(favours_the_player, least)) else "may turn"
        opening = "Of what could be tried, the" if found.out_of_reach else "The"
        yield f"{opening} least knowledge that {verb} the edge to the player is {ways}."
    elif slips:
        yield "None of the exposed cards that were tried turns the edge to the player."
    else:
        yield "No exposed card could be tried." if found.out_of_reach else "There is no card left to expose."
    yield _about_seats(found)


def _about_seats(found: Protection) -> str:
    safe, tried = found.most_safe_seats, len(found.collusion)
    if tried == 1:
        return "Shared hands were not tried, so no table of several seats is known to be safe."
    if safe == tried:
        return f"Players who share their hands do not get the edge at up to {safe} seats, the most that were tried."
    first = found.collusion[safe]
    verdict = "have the edge" if favours_the_player(first) else "may have the edge"
    seats = f"{safe} seats are" if safe > 1 else "only a single seat is"
    opening = "Against players who share their hands, " + ("up to " if safe > 1 else "")
    return f"{opening}{seats} safe. At {first.seats} seats they {verdict} ({_signed(first)})."


def protection_chart(found: Protection) -> Chart:
    labels = {capital(_seen(edge, found.exposed[0])): edge for edge in found.exposed}
    labels |= {f"The hands of {edge.seats} seats": edge for edge in found.collusion[1:]}
    names = tuple(label + (" (estimate)" if edge.expected_value is None else "") for label, edge in labels.items())
    edges = Series("edge", tuple(edge.player_edge for edge in labels.values()))
    return Chart("The player's edge, by what is seen", "bars", "What is seen", "Player's edge", names, (edges,))

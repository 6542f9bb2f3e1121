"""The order of a sheet's sections, and which of them it has."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from string import ascii_uppercase

from feltmath.errors import OptionError
from feltmath.reports.document import Block, Bullets, Contents, Heading, Table, Text
from feltmath.reports.figures import capital
from feltmath.reports.prose import described_hands_as_counted, method_sentences
from feltmath.returns.pricer import Pricer
from feltmath.solve.functions import ByFunction
from feltmath.tools.audit import Audit
from feltmath.tools.audit.report import audit_blocks, audit_summary
from feltmath.tools.charts import study_strategy
from feltmath.tools.protection.edges import Protection
from feltmath.tools.protection.report import conclusions, protection_blocks, protection_chart
from feltmath.tools.sheet.sections import Results, by_wager
from feltmath.tools.sheet.sections.awards import awards
from feltmath.tools.sheet.sections.checks import checks
from feltmath.tools.sheet.sections.citations import Citations
from feltmath.tools.sheet.sections.control import document_control, signatures
from feltmath.tools.sheet.sections.examples import examples
from feltmath.tools.sheet.sections.interpretations import alternatives_to, interpretations
from feltmath.tools.sheet.sections.play import exact_play, needs_an_appendix, play
from feltmath.tools.sheet.sections.progressives import progressives
from feltmath.tools.sheet.sections.returns import return_tables
from feltmath.tools.sheet.sections.rules import rules
from feltmath.tools.sheet.sections.summary import conclusion, first_page
from feltmath.tools.sheet.sections.volatility import find_the_bands, other_bands, volatility
from feltmath.version import VERSION


@dataclass
class Outline:
    pricer: Pricer
    results: Results
    details: Mapping[str, str]
    recount: Audit | None
    protection: Protection | None
    command: str  # that writes the sheet again
    source: str  # the digest of the program

    def blocks(self) -> Iterator[Block]:
        pricer, game, results = self.pricer, self.pricer.game, self.results
        self._check_the_authors_text_has_a_place()
        citations = Citations(results)
        alternatives = list(alternatives_to(pricer, results, citations))
        appendices: dict[tuple[str, str], Iterable[Block]] = {}  # by title and tab
        if self.details:
            yield Table([], [[capital(label), text] for label, text in self.details.items()])
        yield from self._section("summary", "Summary", None, first_page(game, results, citations, alternatives))
        yield from self._studies_in_brief()
        yield Contents()
        yield from document_control(game, self.source)
        yield Heading("Rules", tab="Rules", new_page=True)
        yield from (*self._authors_text("rules"), *rules(game, results, citations))
        interpreted = interpretations(game, results, citations, alternatives)
        yield from self._section("interpretations", "Interpretations and assumptions", "Interpretations", interpreted)
        yield from self._section("examples", "Example rounds", "Examples", examples(pricer, results))
        yield from self._section("returns", "Return tables", None, return_tables(results))
        yield from self._section("awards", "Top awards", "Top awards", awards(results))
        yield from self._section("checks", "Checks with a calculator", "Checks", checks(game, results))
        if self._has("strategy"):
            study = study_strategy(pricer)
            yield from self._section("strategy", "Strategy", "Strategy", play(study, results, self._has("appendices")))
            if needs_an_appendix(study):
                appendices["The optimal play of close hands", "Optimal play"] = exact_play(study)
        if self.protection:
            yield Heading("Game protection", tab="Protection")
            yield from (*protection_blocks(self.protection, 2), protection_chart(self.protection))
        if self._has("volatility"):
            others = results[1:] if self._has("appendices") else []
            found = find_the_bands([results[0], *others], pricer.workers)
            yield from self._section("volatility", "Volatility", "Volatility", volatility(results, found))
            if others:
                appendices["Return bands for the other paytables", "Bands"] = other_bands(others, found)
        yield from self._section("progressives", "Progressives", "Progressives", progressives(results))
        yield from self._section("method", "Method", "Method", self._method())
        yield from self._section("conclusion", "Conclusion", "Conclusion", conclusion(game, results))
        yield from self._section("signatures", "Signatures", "Signatures", signatures(game))
        tests = [
            f"{wager.name}: {each}" for wager, _ in by_wager(results) for each in described_hands_as_counted(wager)
        ]
        if tests:
            appendices["How the game's own hands were counted", "Own hands"] = [Bullets(tests)]
        if self._has("appendices"):
            yield from self._appendices(appendices)

    def _has(self, section: str) -> bool:
        applies = {
            "strategy": any(result.wager.streets for result in self.results),
            "progressives": any(result.progressive for result in self.results),
        }
        return section not in self.pricer.game.sheet.omit and applies.get(section, True)

    def _check_the_authors_text_has_a_place(self) -> None:
        settings = self.pricer.game.sheet
        is_the_whole_game = len(self.results) == len(self.pricer.game.tables())
        for section in settings.paragraphs:
            if not self._has(section) and (is_the_whole_game or section in settings.omit):
                raise OptionError(f"sheet.paragraphs.{section}: the sheet has no such section, so this would be lost")

    def _authors_text(self, section: str) -> list[Block]:
        return [Text(paragraph) for paragraph in self.pricer.game.sheet.paragraphs.get(section, ())]

    def _section(self, name: str, title: str, tab: str | None, blocks: Iterable[Block]) -> Iterator[Block]:
        """`blocks` is a generator, so a section that is left out is never worked out."""
        if self._has(name):
            own_text = self._authors_text(name)
            yield Heading(title, tab=tab or ("Return tables" if name == "returns" and own_text else None))
            yield from (*own_text, *blocks)

    def _appendices(self, appendices: Mapping[tuple[str, str], Iterable[Block]]) -> Iterator[Block]:
        letters = iter(ascii_uppercase)
        if own_text := self._authors_text("appendices"):
            appendices = {**appendices, ("The author's notes", "Notes"): own_text}
        for (title, tab), blocks in appendices.items():
            letter = next(letters)
            yield Heading(f"Appendix {letter}. {title}", tab=tab, new_page=letter == "A", is_numbered=False)
            yield from blocks

    def _studies_in_brief(self) -> Iterator[Block]:
        if self.protection:
            yield Text(f"Game protection: {' '.join(conclusions(self.protection))}")
        if (recount := self.recount) is not None:
            yield Text(f"Independent recount: {audit_summary(recount)}.", "note" if recount.holds else "warning")

    def _method(self) -> Iterator[Block]:
        game = self.pricer.game
        yield Bullets(list(method_sentences(game)))
        yield Text(
            f"The counting was done by the program feltmath, version {VERSION}. The JSON file beside this sheet holds "
            "the rules and every exact figure. Anyone who has the program can write the sheet again from that file:"
        )
        yield Text(self.command, "code")
        if isinstance(self.pricer.options.strategy, ByFunction):
            yield Text("The strategy was a Python function, which must be passed to feltmath.sheet instead.", "note")
        if self.recount is not None:
            yield Heading("Independent recount", 2)
            yield from audit_blocks(self.recount, lambda wager: game.wagers[wager].name)

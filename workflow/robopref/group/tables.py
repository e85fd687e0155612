"""The group tables, from the table of preferences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.frames import Tables, stack_all
from robopref.core.ids import ANONYMOUS
from robopref.core.items import Items
from robopref.core.parallel import in_parallel
from robopref.core.preferences import Preferences, headline, respondents
from robopref.core.significance import holm
from robopref.core.tables.group import ANALYSIS
from robopref.group import agreement, graphs, population, verdicts
from robopref.group.choice import Choice
from robopref.group.columns import rounded, spell_out
from robopref.group.layout import DIMENSIONS, lay_out
from robopref.group.people import People
from robopref.group.tastes.tables import Tastes
from robopref.group.team_tables import Teams
from robopref.group.validation import validate
from robopref.ranking.answers import Answers
from robopref.ranking.comparisons import Comparisons

Parts = Iterator[tuple[str, pd.DataFrame]]


def analyse_group(
    preferences: Preferences,
    stimuli: Items,
    trust: Mapping[str, float],
    settings: Mapping[str, Any],
    processes: int = 1,
) -> Tables:
    """The group analysis's tables. `settings` has `group` and `seed`."""

    def analyse(name: str, in_block: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
        items, personal, names = list(preferences.candidates[name]), {}, {}
        tastes, separate = {}, {}
        for feedback, table in in_block.groupby("feedback", sort=False):
            number_of, names[feedback] = respondents(table["participant"])
            said, alone = Comparisons.of(table, items), table["weight"].to_numpy() >= 1
            personal[feedback] = separate[feedback] = graphs.personal_graphs(said, number_of)
            if not alone.all():
                separate[feedback] = graphs.personal_graphs(said[alone], number_of[alone])
            answers, rng = (
                Answers.of(table, items, number_of),
                np.random.default_rng(settings["seed"]),
            )
            tastes[feedback] = Tastes.of(answers, names[feedback] != ANONYMOUS, rng)
        space, choice, about = lay_out(
            stimuli, name, items, personal, separate, settings["group"], settings["seed"]
        )
        ranked = set(in_block.loc[in_block["weight"] < 1, "feedback"])
        block = Block(np.array(items, dtype=object), space, choice, about, trust, settings, ranked)
        parts = block.tables(personal, names, tastes)
        return [(kind, rows.assign(block=name)) for kind, rows in parts]

    blocks = headline(preferences.table).groupby("block", sort=False)
    tasks = (partial(analyse, name, rows) for name, rows in blocks)
    parts = list(chain.from_iterable(in_parallel(tasks, processes, "blocks")))
    if agreements := [rows for key, rows in parts if key == "agreement" and len(rows)]:
        parts.append(("agreement_summary", agreement.summarise(pd.concat(agreements))))
    tables = stack_all(ANALYSIS, parts, settings["group"]["dimensions"] or DIMENSIONS[0])
    tests = tables["population"].groupby("feedback")["p_differ"]
    tables["population"]["p_differ_adjusted"] = tests.transform(lambda p: holm(p.to_numpy()))
    return rounded(tables)


@dataclass(frozen=True)
class Block:
    """Items in their space. `about` is the block's row of blocks.tsv."""

    items: Any
    space: Floats
    choice: Choice
    about: dict[str, Any]
    trust: Mapping[str, float]
    settings: Mapping[str, Any]
    ranked: set[str]  # the kinds of feedback that hold rankings, whose pairs give one another away

    def tables(
        self,
        personal: Mapping[str, graphs.Graphs],
        names: Mapping[str, Any],
        tastes: Mapping[str, Tastes],
    ) -> Parts:
        """The block's rows of each table, from what is known under each kind of feedback."""
        yield "blocks", pd.DataFrame([self.about])
        if self.space.size:
            yield "space", pd.DataFrame(spell_out({"item": self.items, "x.": self.space}))
        people = []
        for feedback, everyone in personal.items():
            testable = feedback not in self.ranked
            for kind, rows in self._analyse(everyone, names[feedback], tastes[feedback], testable):
                yield kind, (rows := rows.assign(feedback=feedback))
                people += [rows] if kind == "people" else []
        if people and self.space.size:
            yield "agreement", agreement.agreement(pd.concat(people), self.space)

    def _analyse(
        self, personal: graphs.Graphs, names: Any, tastes: Tastes, testable: bool
    ) -> Parts:
        """One kind of feedback. The graph, the tastes and the teams need no space."""
        edges, found = graphs.population_edges(personal), dict(tastes.population)
        yield "graph", population.graph_table(edges, self.items)
        if self.space.size:
            found |= {"verdict": verdicts.UNTESTED} | population.majority(edges, self.space)
            found |= population.how_cohesive(personal, self.space, self._rng())
        if "x." in found:
            found["centre_gap"] = np.linalg.norm(found["x."] - found["centre_x."])
        if len(named := np.flatnonzero(names != ANONYMOUS)):
            trust = pd.Series([self.trust.get(who, np.nan) for who in names[named]], names[named])
            rows = tastes.people.assign(participant=trust.index, trust=trust.to_numpy(float))
            theirs = personal.select(named)
            if self.space.size:
                people = People(theirs, trust, self.items, self.space)
                rows = rows.assign(**people.rows)
                yield from self._placed(people, found, testable)
            yield from self._teams(Teams(theirs, rows, self.items, self.about.get("bound", 0)))
        if found:
            yield "population", pd.DataFrame([spell_out(found)])

    def _placed(self, people: People, found: dict[str, Any], testable: bool) -> Parts:
        """The tables that need names and a space. Their summary and verdict go into `found`."""
        found |= people.summary()
        found |= people.within(found["x."], found["alpha"]) if "x." in found else {}
        yield "edges", people.edges()
        if testable:
            source = self.about["source"]
            shares, verdict = validate(people.personal, self.choice, source, self._rng())
            found |= verdict
            yield "validation", shares

    def _teams(self, teams: Teams) -> Parts:
        size, rows = self.settings["group"]["team_size"], teams.people
        if size and size <= len(rows):
            proposed, places = teams.propose(size)
            rows = rows.assign(place=places)
            yield "proposal", proposed
        yield from {"people": rows, "teams": teams.table()}.items()

    def _rng(self) -> np.random.Generator:
        """A fresh stream for each use, so that no result depends on what else the study holds."""
        return np.random.default_rng(self.settings["seed"])

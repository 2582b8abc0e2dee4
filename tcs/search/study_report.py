"""A study, as JSON. Its report is made from that, so that the desk can store it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tcs.battle.forecast import HURRIED, SIMULATED, Forecast, cautions_of
from tcs.fleet.verdict import JSON_FORMAT
from tcs.paper.style import Style
from tcs.search.archive import FEATURES, money_in
from tcs.search.blueprints import class_in_words, fleet_in_brief
from tcs.support.figures import clipped, counted, listed
from tcs.support.report_model import DOUBT, FAINT, STRONG, Block, Cell, Lines, Paragraph, Report, Section, Table
from tcs.support.simulation import Estimate, chance_in_words, mean_of, share_of

if TYPE_CHECKING:
    from tcs.paper.renderer import Document
    from tcs.search.study import Study

Json = Mapping[str, Any]
_ENDINGS = {"automatic": "Won automatically", "on_losses": "Won on the loss tables", "drawn": "Drawn"}
_SHOWN_IN_FULL, _MOST_COLUMNS, _LONGEST_IN_A_ROW = 10, 16, 40


def _endings(forecasts: Sequence[Forecast]) -> dict[str, Any] | None:
    if not forecasts:
        return None
    outcomes = np.concatenate([each.outcomes for each in forecasts])
    automatic, drawn = int(outcomes["is_automatic"].sum()), sum(each.draws for each in forecasts)
    counts = zip(_ENDINGS, (automatic, len(outcomes) - automatic - drawn, drawn), strict=True)
    doubt = sum(each.doubt.of_losses for each in forecasts) / len(forecasts) ** 2
    turns = mean_of(outcomes["turns"], 1, float(outcomes["turns"].max()), doubt).as_json()
    shares = {name: share_of(count, len(outcomes), doubt).as_json() for name, count in counts}
    return {"battles": len(outcomes), **shares, "turns": turns}


def _one(study: "Study") -> dict[str, Any]:
    table, shares = study.table, study.table.shares
    fleets = [
        {
            "name": each.label or each.fleet.name,
            "share": share,
            "legal": each.verdict.legal,
            "fingerprint": each.fleet.fingerprint,
            "description": list(map(class_in_words, each.fleet.ships)),
            "in_brief": fleet_in_brief(each.fleet),
            "uses": {feature: round(money_in(feature, each.fleet), 4) for feature in FEATURES},
        }
        for each, share in zip(table.contenders, shares, strict=True)
    ]
    in_the_mix = [its for pair, its in table.forecasts.items() if all(shares[place] for place in pair)]
    reply = study.reply and {
        "chance": study.reply_chance.as_json(),
        "was_hurried": any(each.was_hurried for each in study.reply_forecasts),
        "tried": study.tried_afresh,
        "description": list(map(class_in_words, study.reply.fleet.ships)),
    }
    forecasts, places = (*table.forecasts.values(), *study.reply_forecasts), range(len(fleets))
    hurried = [HURRIED] if any(kind.was_hurried for kind in study.kinds) else []
    return {
        **study.scenario.json_keys,
        "limits": study.scenario.limits,
        "seed": study.seed,
        "tried": study.tried,
        "fleets": fleets,
        "table": [[round(each.mean, 6) for each in row] for row in table.chances],
        "intervals": [[[round(each.low, 6), round(each.high, 6)] for each in row] for row in table.chances],
        "was_hurried": [[table.was_hurried(one, other) for other in places] for one in places],
        "reply": reply,
        "best_of_each_kind": [kind._asdict() | {"chance": kind.chance.as_json()} for kind in study.kinds],
        "endings": _endings(list(table.forecasts.values())),
        "endings_in_the_mix": _endings(in_the_mix),
        "stopped": study.was_stopped,
        "notes": list(dict.fromkeys((*study.notes, *cautions_of(forecasts), *hurried))),
    }


def study_json(studies: Sequence["Study"]) -> dict[str, Any]:
    """What `tcs study --json` prints."""
    return {"format": JSON_FORMAT, **_one(studies[0]), "varied": _one(studies[1]) if studies[1:] else None}


def _mix(study: Json) -> list[int]:
    places = (place for place, fleet in enumerate(study["fleets"]) if fleet["share"])
    return sorted(places, key=lambda place: -study["fleets"][place]["share"])


def _marked(name: str, fleet: Json) -> str:
    return name if fleet["legal"] else f"{name} (illegal)"


def _names(study: Json) -> list[str]:
    return [_marked(fleet["name"], fleet) for fleet in study["fleets"]]


def _circle(study: Json, among: Sequence[int]) -> list[int]:
    """Three fleets of which each clearly beats the next, if there are any."""
    beats = [[low > 0.5 for low, _ in row] for row in study["intervals"]]
    circles = ([a, b, c] for a in among for b in among for c in among if beats[a][b] and beats[b][c] and beats[c][a])
    return next(circles, [])


def _is_beaten(study: Json) -> bool:
    return bool(study["reply"]) and study["reply"]["chance"]["low"] > 0.5


def verdict(study: Json) -> str:
    mix, names = _mix(study), _names(study)
    legal = [place for place, fleet in enumerate(study["fleets"]) if fleet["legal"]]
    if len(legal) < 2:
        return (
            f"No verdict: {names[legal[0]]} is the only legal fleet" if legal else "No verdict: there is no legal fleet"
        )
    is_unknown = any(study["was_hurried"][place][other] for place in mix for other in legal)
    if study["stopped"] and (study["tried"] or is_unknown):
        return "No verdict: it was stopped early"
    if study["tried"] and _is_beaten(study):
        return "Not settled: a fresh search beats the best fleets that were found"
    if is_unknown:
        return "Not settled: there was too little time for the captains' plans"
    level = [names[place] for place in legal if study["intervals"][mix[0]][place][0] <= 0.5 and place != mix[0]]
    if not level:
        others = "others" if len(legal) == len(names) else "other legal fleets"
        return f"One design dominates: {names[mix[0]]} beats all the {others}"
    if _circle(study, mix):
        return f"No design dominates: {len(mix)} fleets beat each other in circles"
    if not mix[1:]:
        return f"Nothing beats {names[mix[0]]}, but its lead over {listed(level)} may be luck"
    return f"No design clearly dominates: the best mix has {len(mix)} fleets"


def _unused(study: Json) -> list[str]:
    return [each for each in FEATURES if not any(study["fleets"][place]["uses"][each] for place in _mix(study))]


def _chance(stored: Json) -> str:
    return chance_in_words(Estimate(**stored))


def _chance_of(fleet: Json) -> str:
    """That of a fleet against the best mix."""
    return chance_in_words(Estimate(**fleet["chance"]), was_hurried=fleet["was_hurried"])


def _in_the_table(study: Json, one: int, other: int) -> str | Cell:
    chance, mark = study["table"][one][other], "?" * study["was_hurried"][one][other]
    return "" if one == other else Cell(f"{100 * chance:.0f}{mark}", heat=chance)


def _heat_maps(study: Json) -> Iterator[Table]:
    fleets = study["fleets"]
    for first in range(0, len(fleets), _MOST_COLUMNS):
        columns = range(first, min(len(fleets), first + _MOST_COLUMNS))
        rows = [
            [
                f"{place + 1}. {_marked(clipped(fleet['name'], _LONGEST_IN_A_ROW), fleet)}",
                Cell(f"{fleet['share']:.0%}" if fleet["share"] else "", STRONG),
                *(_in_the_table(study, place, other) for other in columns),
            ]
            for place, fleet in enumerate(fleets)
        ]
        yield Table(
            ("Wins, %, against", "Best mix", *(str(each + 1) for each in columns)), "<>" + ">" * len(columns), rows
        )


def _all_against_all(study: Json) -> Iterator[Section]:
    if len(study["fleets"]) < 2:
        return
    widest = max(high - low for row in study["intervals"] for low, high in row if high - low < 1)
    points = counted(round(50 * widest), "point")
    note = "A draw is half." + (f" The dice and the plans leave each chance good to about {points}." if widest else "")
    note += " One with a ? may be anything." if any(map(any, study["was_hurried"])) else ""
    note += " The best mix is how often to bring each fleet so that no legal fleet of the table beats you on average."
    names = [_names(study)[place] for place in _circle(study, _mix(study))]
    circle = (
        [Paragraph(f"{names[0]} beats {names[1]}, which beats {names[2]}, which beats the first.")] if names else []
    )
    yield Section("All against all", [*_heat_maps(study), *circle, Paragraph(note, FAINT)])


def _reply(study: Json) -> Iterator[Section]:
    if reply := study["reply"]:
        said = f"The best of {counted(reply['tried'], 'fleet')} in a fresh search"
        said += f" wins {_chance_of(reply)} against it."
        said += " So better designs are still to be had." if _is_beaten(study) else " A longer one might do better."
        yield Section("How far the best mix can be beaten", [Paragraph(said, STRONG), Lines(reply["description"])])


def _fleets(study: Json) -> Section:
    blocks: list[Block] = []
    for place, fleet in enumerate(study["fleets"]):
        if fleet["share"] or len(study["fleets"]) <= _SHOWN_IN_FULL:
            blocks += [Paragraph(f"{place + 1}. {_names(study)[place]}", STRONG), Lines(fleet["description"])]
    return Section("The fleets", blocks)


def _money(study: Json, feature: str) -> str:
    share = sum(fleet["share"] * fleet["uses"][feature] for fleet in study["fleets"])
    return "none" if not share else f"{share:.0%}" if share >= 0.005 else "under 1%"


def _uses(study: Json) -> Section:
    unused, kinds = _unused(study), {kind["feature"]: kind for kind in study["best_of_each_kind"]}
    said = f"No fleet of the best mix uses {listed(unused, 'or')}." if unused else "The best mix uses all of these."
    rows = [[feature.capitalize(), _money(study, feature)] for feature in FEATURES]
    headings = ["Warships with, or that are", "Share of the mix's money"]
    if kinds:
        headings += ["The best fleet found that is built on them", "Against the best mix"]
        for row, kind in zip(rows, map(kinds.get, FEATURES), strict=True):
            row += [kind["fleet"], _chance_of(kind)] if kind else ["none", ""]
    return Section("What they use", [Paragraph(said, STRONG), Table(headings, "<><>"[: len(headings)], rows)])


def _turns(endings: Json) -> str:
    return "{mean:.1f} ({low:.1f} to {high:.1f})".format(**endings["turns"])


def _how_games_end(study: Json) -> Iterator[Section]:
    both = {"All the matches": study["endings"], "Those within the best mix": study["endings_in_the_mix"]}
    rows = [
        [name, *(_chance(its[ending]) for ending in _ENDINGS), _turns(its), f"{its['battles']:,}"]
        for name, its in both.items()
        if its
    ]
    if rows:
        yield Section("How games end", [Table(("", *_ENDINGS.values(), "Turns", "Battles"), "<>>>>>", rows)])


def _report(study: Json) -> Report:
    basis = f"Scenario {_scenario_title(study)}: {study['limits']}. Seed {study['seed']}."
    basis += f" {counted(study['tried'], 'fleet')} tried." if study["tried"] else ""
    basis += " It was stopped early, so this is what there was." if study["stopped"] else ""
    footing = Section("", [*(Paragraph(note, DOUBT) for note in study["notes"]), Paragraph(SIMULATED, FAINT)])
    if not study["fleets"]:
        return Report(verdict(study), basis, [footing])
    sections = [
        *_all_against_all(study),
        *_reply(study),
        *([_uses(study)] if _mix(study) else []),
        *_how_games_end(study),
        _fleets(study),
        footing,
    ]
    return Report(verdict(study), basis, sections)


def _in_short(study: Json) -> list[str]:
    fleets, endings = study["fleets"], study["endings"]
    return [
        verdict(study),
        listed(f"{_names(study)[place]} {fleets[place]['share']:.0%}" for place in _mix(study)),
        _chance_of(study["reply"]) if study["reply"] else "not searched",
        *(_money(study, feature) if fleets else "" for feature in FEATURES),
        *((_chance(endings["automatic"]), _turns(endings)) if endings else ("", "")),
    ]


def study_reports(study: Json) -> list[Report]:
    """The study's report. With a change of rule, that comes after a comparison, and the changed one's follows."""
    if not (changed := study["varied"]):
        return [_report(study)]
    labels = ["Verdict", "The best mix", "A fresh search wins", *(f"Money in {each}" for each in FEATURES)]
    rows = list(zip([*labels, "Won automatically", "Turns"], _in_short(study), _in_short(changed), strict=True))
    doubt = "Each side had a search of its own, so some of the difference is the luck of those. Try another seed."
    blocks: list[Block] = [Table(("", "As it is", "With the change"), "<<<", rows)]
    blocks += (Paragraph(note, DOUBT) for note in dict.fromkeys((*study["notes"], *changed["notes"])))
    blocks += [Paragraph(doubt, FAINT)] if study["tried"] else []
    comparison = Report("What the change does", f"Scenario {_scenario_title(changed)}.", [Section("", blocks)])
    return [comparison, _report(study), _report(changed)]


def _scenario_title(study: Mapping[str, Any]) -> str:
    """A study that release 2.0 stored has no fingerprint."""
    fingerprint = study.get("scenario_fingerprint")
    return f"{study['scenario']} [{fingerprint}]" if fingerprint else str(study["scenario"])


def study_paper(study: Mapping[str, Any], reports: Sequence[Report], style: Style) -> "Document":
    from tcs.paper.documents import report_paper

    names = [words for fleet in study["fleets"] for words in (fleet["name"], fleet["in_brief"])]
    return report_paper("study", "Study: a simulation", reports, style, names)

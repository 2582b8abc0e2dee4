"""Starting an event, and changing how it is run."""

import secrets
from dataclasses import replace
from fractions import Fraction
from typing import Any

from tcs.event.entries import registered
from tcs.event.event_model import (
    BY_POST_FROM,
    CHOSEN_BY,
    CRITERIA,
    ELIMINATION,
    FORMATS,
    IN_OWN_WORDS,
    MOST,
    SWISS,
    Event,
    Settings,
)
from tcs.fleet.scenario import DEFAULT
from tcs.paper.style import PAPERS
from tcs.support.figures import counted, listed
from tcs.support.problems import did_you_mean, refuse
from tcs.support.text import one_line

_LONGEST_WORDS = 500


def new_event(name: str, **choices: Any) -> Event:
    event = Event(Settings(one_line(name) or "Event", secrets.token_hex(4).upper(), DEFAULT, secrets.randbelow(10_000)))
    change(event, **choices)
    event.log.clear()
    event.note(f"Started {event.settings.name}: {plan(event)}; scenario {event.settings.scenario.title}.")
    return event


def parse_order(text: str) -> tuple[str, ...]:
    names = tuple("-".join(name.casefold().split()) for name in text.split(",") if name.strip())
    for name in names or ("",):
        if name not in CRITERIA or names.count(name) > 1:
            fix = f"List any of {listed(CRITERIA)} once each, with commas between."
            raise refuse(f'The order "{text}" cannot be used.', did_you_mean(name, set(CRITERIA) - set(names)) + fix)
    return names


def plan(event: Event) -> str:
    settings = event.settings
    if settings.format != SWISS:
        return "single elimination" if settings.format == ELIMINATION else "round robin"
    known = settings.rounds or event.published or len(event.players) > 1
    rounds = f"{counted(event.swiss_rounds, 'round')} of Swiss" if known else "Swiss, with rounds to suit the field"
    return rounds + (f", then the top {settings.cut} by single elimination" if settings.cut else "")


def turns_that_fit(settings: Settings) -> str:
    """Whether a round has time for a whole game, and if not, what would give it that."""
    minutes, each, limit = settings.minutes, settings.scenario.turn_minutes, settings.scenario.turn_limit
    if minutes >= BY_POST_FROM or not (each or limit):
        return ""
    if not each:
        return (
            f"For all {limit:,} turns to fit in a round, each must take {counted(Fraction(minutes, limit), 'minute')}."
        )
    fit = minutes // each
    said = f"At {counted(each, 'minute')} a turn, {counted(fit, 'turn')} {'fits' if fit == 1 else 'fit'} in a round"
    if not limit or fit >= limit:
        return f"{said}{', which is a whole game' if limit else ''}."
    cures = [f"rounds of {limit * each:,} minutes"]
    cures += [f"turns of {counted(minutes // limit, 'minute')}"] * (minutes >= limit)
    cures += [f"a limit of {counted(fit, 'turn')}"] * (fit > 0)
    return f"{said}, of the {limit:,} that a game may last. A whole game would fit with {listed(cures, 'or')}."


def order_in_words(event: Event) -> str:
    criteria = ", then ".join(CRITERIA[name] for name in event.settings.order)
    knockout = event.settings.format == ELIMINATION or event.settings.cut
    lenient = " A forfeit that was filed before tcs 3.0 has no margin here." if event.lenient_forfeits else ""
    return f"Ranked by {'the elimination round reached, then ' if knockout else ''}{criteria}.{lenient}"


def change(event: Event, **choices: Any) -> str:
    """Set whatever is not None."""
    old = event.settings
    choices = {key: value for key, value in choices.items() if value is not None}
    if "name" in choices:
        choices["name"] = one_line(choices["name"]) or old.name
    for key in choices.keys() & IN_OWN_WORDS:
        choices[key] = one_line(choices[key])
        if len(choices[key]) > _LONGEST_WORDS:
            raise refuse(f"The {key} is limited to {_LONGEST_WORDS} characters, to fit its sheet.", "Shorten it.")
    if choices.get("format", SWISS) != SWISS:
        choices = {"rounds": 0, "cut": 0} | choices
    new = replace(old, **choices)
    _check(event, new)
    event.settings = replace(new, scenario=replace(new.scenario, chosen_by=CHOSEN_BY))
    to_mend = []
    if new.scenario != old.scenario:
        for entrant in event.entrants:
            entry = registered(event, entrant)
            entrant.errors = entry.verdict(new.scenario).errors
            to_mend += [entrant.name] if entry.order_problems(new.scenario) else []
            entrant.waiver, entrant.penalty = "", Fraction(0)
    if not (changed := [key for key in choices if getattr(new, key) != getattr(old, key)]):
        return "Nothing was changed."
    told = f"Set {listed(_told(key, new) for key in changed)}."
    if {"minutes", "scenario"}.intersection(changed):
        told = f"{told} {turns_that_fit(new)}".rstrip()
    if to_mend:
        told += (
            f" The orders of {listed(to_mend)} cannot be used under it: a refereed game will need them entered again."
        )
    return event.note(told)


def _told(key: str, settings: Settings) -> str:
    value = getattr(settings, key)
    if key == "scenario":
        return f"the scenario to {value.name}, which cancels any waiver"
    if key == "revealed":
        return f"the fleet lists to {'public' if value else 'secret'}"
    text = ", ".join(value) if key == "order" else {True: "on", False: "off"}[value] if key == "ink_saving" else value
    return "the logo" if key == "logo" else f"{key.replace('_', ' ')} to {text}"


def _check(event: Event, new: Settings) -> None:
    old = event.settings
    for key, most in MOST.items():
        if not (least := int(key == "minutes")) <= getattr(new, key) <= most:
            raise refuse(f"The {key} cannot be {getattr(new, key):,}.", f"Give {least} to {most:,}.")
    if new.format not in FORMATS or new.paper not in PAPERS:
        raise refuse("The format or paper is not known.", f"Use {listed(FORMATS, 'or')}, on {listed(PAPERS, 'or')}.")
    if new.cut == 1:
        raise refuse("A top cut of 1 has no game to play.", "Give 2 or more, or 0 for none.")
    if new.format != SWISS and (new.cut or new.rounds):
        raise refuse("Only a Swiss event has a set number of rounds or a top cut.", "Leave them out, or choose swiss.")
    fixed = ["scenario", "format"] if event.published else []
    if event.stage(ELIMINATION):
        fixed += ["rounds", "cut"]
    for key in fixed:
        if getattr(new, key) != getattr(old, key):
            raise refuse(f"It is too late to change the {key}.", "Take back the rounds that it would affect first.")
    if replace(event, settings=new).swiss_rounds < (played := len(event.stage(SWISS))) and new.rounds != old.rounds:
        raise refuse(f"The event has already had {counted(played, 'round')} of Swiss.", f"Give {played} or more.")

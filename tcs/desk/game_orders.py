"""The orders form in a game, where each row has the odds against each enemy class and the captain's advice."""

from tcs.desk.order_forms import FormRow, Words, form_rows
from tcs.game.advice import Advice, prospects
from tcs.game.places import places
from tcs.game.sight import Sight

_MOST_SHORT_OF_POWER = 8


def game_rows(sight: Sight, words: Words, advice: Advice) -> list[FormRow]:
    """Hulls that are short of power get rows of their own."""
    assert sight.reader is not None
    short = {
        kind.title: remark
        for place in places(sight, sight.reader)
        for stack in place.stacks
        for kind in stack.kinds
        for remark in (kind.now.remarks if kind.now else ())
        if "EP short" in remark
    }
    fleet, odds, rows = sight.board.muster.combatants[sight.reader].fleet, prospects(sight), []
    for row in form_rows(fleet, words, more=list(short)[:_MOST_SHORT_OF_POWER]):
        who, targets = row.cells.get("Ships", ""), [(each.target, str(each)) for each in odds.get(row.class_name, ())]
        remark = short.get(who) or (advice.about(row.class_name) if row.is_fixed else "")
        rows.append(row._replace(targets=targets, remark=remark, is_short_of_power=who in short))
    return rows

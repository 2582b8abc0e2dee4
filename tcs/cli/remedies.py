"""How each remedy is carried out in a terminal."""

from tcs.support.problems import Remedy

WAYS = {
    Remedy.START_A_FLEET: '"tcs new" writes a workbook to fill in.',
    Remedy.MAKE_A_DAMAGE_SHEET: '"tcs damage" writes a sheet to fill in.',
    Remedy.SEE_THE_RATINGS: '"tcs ratings" shows the working.',
    Remedy.CHOOSE_THE_SCENARIO: "Give it with --scenario.",
    Remedy.GIVE_THE_SCENARIO_FILE: "Or put the scenario file beside the workbook.",
    Remedy.START_A_SCENARIO: '"tcs scenario new" writes a file to start from.',
    Remedy.LIST_THE_SCENARIO_KEYS: '"tcs scenario show 1982" lists every key.',
    Remedy.CHOOSE_A_PORT: "Give it with --port.",
    Remedy.LIST_THE_ENTRANTS: '"tcs event entries" lists them.',
    Remedy.NAME_THE_ENTRANT: "Enter the workbook alone, with --as NAME.",
    Remedy.DROP_THE_ENTRANT: 'Use "tcs event drop".',
    Remedy.PAIR_DESPITE_MISSING: "For that, add --despite-missing.",
    Remedy.ALLOW_REPEATS: "To allow it, add --allow-repeats.",
    Remedy.DECIDE_THE_DRAW: 'Use "tcs event decide".',
    Remedy.DISCARD_THE_RESULTS: "For that, add --discard-results.",
    Remedy.NAME_THE_ROUND: "Give it with --round.",
    Remedy.NAME_THE_TURN: 'Use "tcs event post", or add --turn N.',
    Remedy.FILE_ONE_TABLE: 'Use "tcs event result" with --workbooks.',
    Remedy.FILE_A_CORRECTION: "For that, add --correct.",
    Remedy.FILE_DESPITE_SHEETS: "For that, add --despite-sheets.",
    Remedy.MEND_IN_THE_GRID: "",
    Remedy.SAY_HOW_IT_ENDED: "Add --automatic with the winner, or --on-losses.",
    Remedy.SAY_HOW_THE_TABLE_ENDED: 'Use "tcs event result" for that table, with --automatic NAME or --on-losses.',
    Remedy.OPEN_THE_TABLE: 'Use "tcs event game".',
    Remedy.ASK_FOR_FEWER_ODDS: "Add --as-built, or pick two classes on the desk's Odds page.",
    Remedy.IMPORT_USP_TEXT: 'Use "tcs import".',
    Remedy.TAKE_BACK_A_TURN: 'Use "tcs game undo".',
    Remedy.START_A_SIDE_GAME: '"tcs new --from units" and "tcs new --from tradewar" write samples.',
}

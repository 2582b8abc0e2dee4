"""How each remedy is carried out at the desk."""

from tcs.support.problems import Remedy

WAYS = {
    Remedy.START_A_FLEET: 'The Check page has "Download a blank workbook".',
    Remedy.MAKE_A_DAMAGE_SHEET: 'Check the fleet, and download it "With a Damage sheet".',
    Remedy.SEE_THE_RATINGS: '"Ratings for other games", on the fleet\'s page, shows the working.',
    Remedy.CHOOSE_THE_SCENARIO: "Choose it under Scenario.",
    Remedy.GIVE_THE_SCENARIO_FILE: "Drop the scenario's file together with the workbook, or choose one under Scenario.",
    Remedy.START_A_SCENARIO: "Or make it in the form on the Scenario page.",
    Remedy.LIST_THE_SCENARIO_KEYS: '"Scenario file", on the Scenario page, downloads one with every key.',
    Remedy.CHOOSE_A_PORT: "",
    Remedy.LIST_THE_ENTRANTS: "The Entries tab lists them.",
    Remedy.NAME_THE_ENTRANT: 'Enter it alone, with a name under "Entrant".',
    Remedy.DROP_THE_ENTRANT: 'Press "Drop" on the Entries tab.',
    Remedy.PAIR_DESPITE_MISSING: 'For that, tick "Although results are missing".',
    Remedy.ALLOW_REPEATS: 'To allow it, tick "Allow a rematch or second bye that cannot be avoided".',
    Remedy.DECIDE_THE_DRAW: 'Press "goes on" at that table.',
    Remedy.DISCARD_THE_RESULTS: 'For that, tick "Discard its results".',
    Remedy.NAME_THE_ROUND: 'Choose it beside "Show round", and drop the workbook there.',
    Remedy.NAME_THE_TURN: 'Under "By post", press the first button, or fill in "Turn".',
    Remedy.FILE_ONE_TABLE: 'Open that table, and drop them under "Or its two damage workbooks".',
    Remedy.FILE_A_CORRECTION: 'For that, tick "As corrections", or press "Correct the result" at that table.',
    Remedy.FILE_DESPITE_SHEETS: 'For that, tick "Even if some damage would not count".',
    Remedy.MEND_IN_THE_GRID: 'Press "Enter damage in the grid" there to mend it.',
    Remedy.SAY_HOW_IT_ENDED: 'Choose that under "How it ended".',
    Remedy.SAY_HOW_THE_TABLE_ENDED: 'Open that table, choose "How it ended", and file the result.',
    Remedy.OPEN_THE_TABLE: 'Press "Referee it as a game" on the Rounds tab.',
    Remedy.ASK_FOR_FEWER_ODDS: "Pick one class of each fleet, or ask for the hulls as built.",
    Remedy.IMPORT_USP_TEXT: "Drop it on the Check page, and download the workbook.",
    Remedy.TAKE_BACK_A_TURN: 'Press "Take back" on the board.',
    Remedy.START_A_SIDE_GAME: 'The "Other games" page has a sample to download.',
}

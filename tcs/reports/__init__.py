"""One model of a report, which the terminal, the desk and the paper all present, and what is put into it."""

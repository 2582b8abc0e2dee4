"""What any program needs: problems, files, figures, text, a safe database file and the model of a report."""

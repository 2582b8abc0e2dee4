"""What any program needs: files, text, figures, problems, a safe database file, and compiling."""

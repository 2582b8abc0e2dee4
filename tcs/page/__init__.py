"""tcs.html: the desk's own code and pages, run by Pyodide inside one file."""

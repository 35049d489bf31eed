"""One part a file. A part has a one-line docstring, `TARGETS`, which are built before it runs, and
`measure(bench)`, which yields its rows."""

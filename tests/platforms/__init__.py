"""The tests that scripts/platform runs. They are not in ctest."""

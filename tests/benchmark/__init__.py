"""The benchmark behind scripts/benchmark. docs/performance.md describes it."""

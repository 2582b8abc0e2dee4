"""Speed, as ratios to baselines timed in the same run. See docs/speed.md."""

"""Counters, records, result sheets, the referee's card and the booklet."""

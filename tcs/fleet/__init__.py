"""The scenario, a design, High Guard's tables, sizing, and whether a fleet is legal, with the cures."""

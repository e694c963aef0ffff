"""Renders many presets into one folder: plans the jobs, skips unchanged ones, draws the rest, checks and reports."""

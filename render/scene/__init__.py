"""What to render: parameters, presets, timelines and the clock."""

"""Many presets into one folder: plan the jobs, skip what is unchanged, draw the rest, check and report."""

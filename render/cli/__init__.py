"""The command line. It parses flags and prints messages, and leaves the work to `jobs` and `lab`."""

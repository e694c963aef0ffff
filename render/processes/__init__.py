"""Running tasks that can crash or never end, such as a user's shader, in processes that can be killed."""

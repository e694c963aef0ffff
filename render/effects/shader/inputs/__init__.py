"""The textures that a user's shader reads: pictures, footage, cube maps, volumes and sound."""

"""What effects are built from and share."""

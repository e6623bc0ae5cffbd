"""Reading a day and a wish from free words."""

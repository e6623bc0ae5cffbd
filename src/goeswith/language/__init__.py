"""Reading occasions, weather and wishes from free words."""

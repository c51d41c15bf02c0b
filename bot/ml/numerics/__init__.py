"""What keeps the textbook's methods right on awkward data. The course does not teach this part."""

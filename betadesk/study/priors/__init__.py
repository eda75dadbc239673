"""Prior beliefs, as the user described them."""

"""The user's table: every column that they brought, as text with a kind."""

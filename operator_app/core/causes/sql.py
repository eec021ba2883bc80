"""What can go wrong with a SQL database."""

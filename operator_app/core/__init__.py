"""The words and rules of the exchange, with no Qt, SQL or network."""

"""The channel that carries orders to and from 1C's exchange with a web site."""

"""What an operator can ask and do, written once for the window and the command line."""

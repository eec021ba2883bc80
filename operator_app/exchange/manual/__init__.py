"""The exchange's own logic, run on an operator's word."""

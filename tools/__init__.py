"""Tools for those who change the kit. They are not installed with it."""

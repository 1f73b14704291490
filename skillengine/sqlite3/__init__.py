"""Django finds a database backend in a module named `base`."""

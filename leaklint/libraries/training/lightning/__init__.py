"""Lightning: a trainer that calls the hooks of a module, a data module and callbacks."""

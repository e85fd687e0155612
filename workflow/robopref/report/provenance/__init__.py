"""How the results were made: methods, rules, inputs and software."""

"""Running the workflow: its plan, fingerprints and ledger, the private conda and the command."""

"""The papers' own figures and tables, the demo's truth, and the planner."""

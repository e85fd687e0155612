"""The swarm paper's experiment: five behaviours, and a survey about them."""

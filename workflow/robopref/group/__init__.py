"""Where each person stands in the items' space, and how close the group stands."""

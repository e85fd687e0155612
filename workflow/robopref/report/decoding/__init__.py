"""How well decoding works, and what it rests on."""

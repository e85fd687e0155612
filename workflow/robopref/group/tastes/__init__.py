"""Whether people's tastes differ, and whose. None of this needs a space.

- consensus: what people answer on average, and a sample of them that ignores their names
- alike: how often two people answer alike, and how often one repeats themselves
- differences: the test of whether they differ at all
- outliers, camps: who stands alone, and who stands together
- tables: all of that for one block
"""

"""The reward: a function of an item's features, for the population and for each person.

- basis: from features to the functions that a reward is a weighted sum of
- answers: everyone's answers, in batches of people
- posterior: the weights given the answers, by expectation propagation
- prior: how large the weights are and how people differ, learnt from the same answers
- model: one fitted reward, and what it says of new items
- novelty: whether a new item is like those that were judged
- learn: from a study's preferences to a model for each combination of sources
- saved, new_items: `robopref.Reward`
- why, validation, unanswered, tables: the result tables
"""

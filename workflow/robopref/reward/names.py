"""The names that validation.tsv and the report share."""

from robopref.core.methods import OURS, Method

REWARD, POPULATION = "reward", "population"
PREDICTORS = (  # beside the rankers
    Method(REWARD, "The reward", OURS),
    Method(POPULATION, "The population's ranking", "Bradley and Terry, 1952"),
)

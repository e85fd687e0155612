"""The works that the methods text cites, under the words by which it cites them."""

from collections.abc import Iterable

REFERENCES = {
    "Barachant et al., 2012": (
        "Barachant, Bonnet, Congedo and Jutten (2012). Multiclass brain-computer interface "
        "classification by Riemannian geometry. IEEE Transactions on Biomedical Engineering 59, "
        "920-928."
    ),
    "Bell and McCaffrey, 2002": (
        "Bell and McCaffrey (2002). Bias reduction in standard errors for linear regression with "
        "multi-stage samples. Survey Methodology 28, 169-181."
    ),
    "Bonett and Wright, 2000": (
        "Bonett and Wright (2000). Sample size requirements for estimating Pearson, Kendall and "
        "Spearman correlations. Psychometrika 65, 23-28."
    ),
    "Boyd and Vandenberghe, 2004": (
        "Boyd and Vandenberghe (2004). Convex Optimization. Cambridge University Press."
    ),
    "Bradley and Terry, 1952": (
        "Bradley and Terry (1952). Rank analysis of incomplete block designs: I. The method of "
        "paired comparisons. Biometrika 39, 324-345."
    ),
    "Chu and Ghahramani, 2005": (
        "Chu and Ghahramani (2005). Preference learning with Gaussian processes. Proceedings of "
        "the 22nd International Conference on Machine Learning, 137-144."
    ),
    "Coombs, 1950": (
        "Coombs (1950). Psychological scaling without a unit of measurement. Psychological Review "
        "57, 145-158."
    ),
    "Efron, 1979": (
        "Efron (1979). Bootstrap methods: another look at the jackknife. Annals of Statistics 7, "
        "1-26."
    ),
    "Gramfort et al., 2013": (
        "Gramfort et al. (2013). MEG and EEG data analysis with MNE-Python. Frontiers in "
        "Neuroscience 7, 267."
    ),
    "Haufe et al., 2014": (
        "Haufe, Meinecke, Görgen, Dähne, Haynes, Blankertz and Bießmann (2014). On the "
        "interpretation of weight vectors of linear models in multivariate neuroimaging. "
        "NeuroImage 87, 96-110."
    ),
    "Hemerik, Goeman and Finos, 2020": (
        "Hemerik, Goeman and Finos (2020). Robust testing in generalized linear models by sign "
        "flipping score contributions. Journal of the Royal Statistical Society B 82, 841-864."
    ),
    "Hochreiter and Schmidhuber, 1997": (
        "Hochreiter and Schmidhuber (1997). Long short-term memory. Neural Computation 9, "
        "1735-1780."
    ),
    "Holm, 1979": (
        "Holm (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics 6, 65-70."
    ),
    "Jain et al., 2013": (
        "Jain, Wojcik, Joachims and Saxena (2013). Learning trajectory preferences for "
        "manipulators via iterative improvement. Advances in Neural Information Processing "
        "Systems 26."
    ),
    "Järvelin and Kekäläinen, 2002": (
        "Järvelin and Kekäläinen (2002). Cumulated gain-based evaluation of IR techniques. ACM "
        "Transactions on Information Systems 20, 422-446."
    ),
    "Kingma and Welling, 2014": (
        "Kingma and Welling (2014). Auto-encoding variational Bayes. International Conference on "
        "Learning Representations."
    ),
    "Kolkhorst et al., 2019": (
        "Kolkhorst, Burgard and Tangermann (2019). Learning user preferences for trajectories "
        "from brain signals. arXiv:1909.01039."
    ),
    "Ledoit and Wolf, 2004": (
        "Ledoit and Wolf (2004). A well-conditioned estimator for large-dimensional covariance "
        "matrices. Journal of Multivariate Analysis 88, 365-411."
    ),
    "Lloyd, 1982": (
        "Lloyd (1982). Least squares quantization in PCM. IEEE Transactions on Information Theory "
        "28, 129-137."
    ),
    "Mallat and Zhang, 1993": (
        "Mallat and Zhang (1993). Matching pursuits with time-frequency dictionaries. IEEE "
        "Transactions on Signal Processing 41, 3397-3415."
    ),
    "Mann and Whitney, 1947": (
        "Mann and Whitney (1947). On a test of whether one of two random variables is "
        "stochastically larger than the other. Annals of Mathematical Statistics 18, 50-60."
    ),
    "Minka, 2001": (
        "Minka (2001). Expectation propagation for approximate Bayesian inference. Proceedings of "
        "the 17th Conference on Uncertainty in Artificial Intelligence, 362-369."
    ),
    "Mölder et al., 2021": (
        "Mölder et al. (2021). Sustainable data analysis with Snakemake. F1000Research 10, 33."
    ),
    "Rivet et al., 2009": (
        "Rivet, Souloumiac, Attina and Gibert (2009). xDAWN algorithm to enhance evoked "
        "potentials: application to brain-computer interface. IEEE Transactions on Biomedical "
        "Engineering 56, 2035-2043."
    ),
    "Simonyan and Zisserman, 2015": (
        "Simonyan and Zisserman (2015). Very deep convolutional networks for large-scale image "
        "recognition. International Conference on Learning Representations."
    ),
    "Vella et al., 2022": (
        "Vella, Williams, Chapman and Manzie (2022). Individual and team trust preferences for "
        "robotic swarm behaviors. arXiv:2203.14437."
    ),
}


def references(paragraphs: Iterable[str]) -> list[str]:
    """Those that the paragraphs cite, as "(Holm, 1979)" or as "Holm (1979)"."""
    text = " ".join(paragraphs).replace(" (", ", ")
    return [full for cited, full in REFERENCES.items() if cited in text]

"""The part of the methods text that says what the run's selectors do."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lnfs.report.page.citations import Citations
from lnfs.runs.folder import Run
from lnfs.selection.names import parse_selector
from lnfs.selection.phase import Phase
from lnfs.selection.phases.haff import THRESHOLD

# By the letters that a phase's name begins with. {name} is a setting of the run, and [name] a citation.
_PHASES = {
    "ALL": "ALL keeps every feature.",
    "RND": "RND draws features at random.",
    "HCFR": "HCFR clusters the features by complete linkage on 1 − |r|, so that the members of a cluster correlate "
    "above the threshold in its name, and keeps one random member of each cluster.",
    "RFE": "RFE is recursive feature elimination [rfe]: the feature with the smallest absolute LDA weight is dropped "
    "and the LDA refitted.",
    "RFECV": "RFECV is recursive feature elimination [rfe] down to the size that scores best in patient-grouped inner "
    "folds of the training nodes.",
    "SDA": "SDA is sparse discriminant analysis [sda] with a ridge penalty of {sda_ridge:g}, its L1 penalty eased "
    "until the set number of weights is non-zero.",
    "GA": "GA is a genetic search, with a population of {population:,} over {generations:,} generations, for the set "
    "of at most the given size with the highest balanced accuracy on the training nodes.",
    "STABLE": "STABLE winsorises the features and adds, one at a time, the one that most improves an LDA with a shrunk "
    "covariance, taking one of each set of near-duplicates; the shrinkage eases as the patients or the signal grow.",
    "ANOVA": "ANOVA keeps the features with the largest F statistic.",
    "MRMR": "MRMR adds features by minimum redundancy and maximum relevance [mrmr], as the F statistic over the mean "
    "absolute correlation with those already chosen.",
    "LASSO": "LASSO is L1-penalised logistic regression [lasso], its penalty eased until the set number of weights is "
    "non-zero.",
    "_HAFF": "The suffix _HAFF marks a filter for highly anti-correlated features that comes first, here read as "
    f"supervised: while two features with |r| > {THRESHOLD} have LDA weights that work against each other, the weaker "
    "of the pair that cancels most is dropped.",
    "_HAFFCORR": "The suffix _HAFFCORR marks a filter for highly anti-correlated features that comes first, here read "
    f"as unsupervised: one of each pair with r < −{THRESHOLD} is dropped.",
}
_SUFFIXES = {
    "_BEST": "With _BEST, RND keeps the best on the training nodes of that many draws.",
    "_CV": "With _CV, GA scores its candidates in patient-grouped inner folds of the training nodes.",
}


def _phase_texts(phase: Phase) -> Iterator[str]:
    """A phase that is not listed here is described by its docstring."""
    letters = re.split(r"(?<=[A-Z])[^A-Z]", phase.usage)[0]
    own = " ".join((phase.__doc__ or "").replace("`", "").split()).replace("{", "{{").replace("}", "}}")
    yield _PHASES.get(letters, f"{phase.usage}: {own}")
    yield from (text for suffix, text in _SUFFIXES.items() if suffix in phase.name)


def describe_selectors(run: Run, cite: Citations) -> Iterator[str]:
    """Sentences on each kind of phase that ran, and on the classifiers."""
    settings, own = run.info["settings"], run.info["own_selectors"]
    named = {name: parse_selector(name) for name in settings["selectors"] if name not in own}
    named |= {row["family"]: parse_selector(row["selector"]) for row in run.table("curve")}
    chains = named.values()
    yield f"The selectors were {', '.join(settings['selectors'])}."
    if any(chain.size for chain in chains):
        yield "The number after a method is the most features that it keeps, and joined methods run from left to right."
    for text in dict.fromkeys(text for chain in chains for phase in chain.phases for text in _phase_texts(phase)):
        yield re.sub(r"\[(rfe|sda|mrmr|lasso)]", lambda found: cite(found[1]), text).format_map(settings)
    if own:
        yield f"The authors' own scikit-learn selectors were: {', '.join(own)} [describe them here]."
    yield (
        "The classifier on the selected features was linear discriminant analysis (LDA) with a pooled covariance and "
        "equal priors, so that both classes weigh the same."
    )
    users = defaultdict(list)
    for name, chain in named.items():
        users[chain.classifier].append(name)
    for classifier, selectors in users.items():
        if classifier != Phase.classifier:
            yield f"For {', '.join(selectors)} it was the selector's own: {classifier}."

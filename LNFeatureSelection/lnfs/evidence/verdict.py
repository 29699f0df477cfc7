"""What the data supports, in two or three plain sentences."""

from dataclasses import dataclass

from lnfs.evidence import FEW_FEATURES
from lnfs.evidence.baselines import RULE, VOLUME
from lnfs.evidence.findings import Findings
from lnfs.evidence.intervals import Estimate

AIM = 0.80


@dataclass(frozen=True)
class Verdict:
    """``corrected`` is the best selector's held-out BACC, less what being picked as the best added."""

    best: str
    text: str
    corrected: Estimate | None = None
    signal: bool | None = None


def _with_interval(estimate: Estimate, sign: str = "") -> str:
    return f"{estimate.value:{sign}.2f} (95% interval {estimate.low:{sign}.2f} to {estimate.high:{sign}.2f})"


def _aim(findings: Findings, selectors: list[str], best: str) -> str:
    aim = f"The paper's aim, over {AIM:.2f} with about ten features,"
    small = [name for name in selectors if findings.measures(name)["n_features"] <= FEW_FEATURES]
    if not small:
        return f"{aim} was not tested: no selector here keeps so few."
    name, corrected = findings.best(small)
    if corrected.low > AIM:
        judgement = "is met"
    elif corrected.value > AIM:
        judgement = "is reached, but not beyond doubt"
    else:
        judgement = "is not met" if corrected.high < AIM else "is not reached, though not ruled out"
    if name == best:
        return f"{aim} {judgement}."
    return f"{aim} {judgement}: the best such selector, {name}, gives {_with_interval(corrected)}."


def _size(findings: Findings, best: str, optimism: float) -> str:
    sizes = [name for name in (VOLUME, RULE) if name in findings.outcomes]
    if not sizes:
        return "The table has no measure of size to compare with."
    size = max(sizes, key=lambda name: findings.measures(name)["bacc_heldout"])
    lead = Estimate(*(x - optimism for x in findings.bootstrap.difference(findings.right(best), findings.right(size))))
    alone = f"({'volume' if size == VOLUME else 'the 10 mm rule'}: {findings.measures(size)['bacc_heldout']:.2f})"
    if lead.low > 0:
        return f"{best} beats size alone {alone} by {_with_interval(lead)}."
    if lead.high < 0:
        return f"Size alone {alone} beats every selector."
    who = "the corrected best" if round(optimism, 2) else "the best"
    return f"No selector is shown to beat size alone {alone}: {who} differs by {_with_interval(lead, '+')}."


def judge(findings: Findings, selectors: list[str]) -> Verdict:
    """The verdict on ``selectors``."""
    if not findings.validation.held_out:
        best = max(selectors, key=lambda name: findings.measures(name)["bacc_apparent"])
        return Verdict(
            best,
            f"The highest apparent balanced accuracy is {findings.measures(best)['bacc_apparent']:.2f}, by {best}, on "
            "the nodes that it was selected and fitted on. That says little about new patients, and it is high even "
            "for features with no signal; the grouped protocol scores on held-out patients.",
        )
    best, corrected = findings.best(selectors)
    observed = findings.measures(best)["bacc_heldout"]
    score = f"{best} reaches a held-out balanced accuracy of {_with_interval(corrected)}"
    if len(selectors) > 1:
        score = (
            f"{best} has the highest held-out balanced accuracy, {observed:.2f}, which is {_with_interval(corrected)} "
            f"once corrected for being the best of {len(selectors)}"
        )
    signal = findings.bootstrap.beats_chance(corrected.value, findings.right(best))
    if signal:
        claim = "carry a signal" if corrected.low > 0.5 else "probably carry a signal (one-sided test at 5%)"
        sentences = [f"The features {claim}: {score}.", _aim(findings, selectors, best)]
    else:
        sentences = [
            f"No signal is shown, since chance (0.50) cannot be ruled out: {score}.",
            "The paper's aim is not met, and the selected features should not be trusted.",
        ]
    return Verdict(best, " ".join([*sentences, _size(findings, best, observed - corrected.value)]), corrected, signal)

"""The methods text, from what the run did."""

from collections import Counter
from collections.abc import Iterator

from lnfs.evidence.intervals import DRAWS, WIDENING
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.report.aliases import Aliases
from lnfs.report.page.citations import Citations
from lnfs.report.page.selectors import describe_selectors
from lnfs.report.wording import baseline_label, contrast, resampling
from lnfs.runs.folder import Run
from lnfs.tables.words import counted

_LIBRARIES = {"python": "Python", "numpy": "NumPy", "scipy": "SciPy", "lnfs": "LNFeatureSelection"}


def usable_features(run: Run) -> int:
    """How many features the selectors chose from. The run's table keeps constant columns, which none can choose."""
    cohort = run.info["cohort"]
    return int(cohort["features"] - cohort["excluded_columns"].get("constant", 0))


def origin(run: Run) -> str:
    """The scans and patients. An imported table with one scan a patient may just not tell its scans apart."""
    cohort = run.info["cohort"]
    known = run.info["extraction"] or cohort["scans"] > cohort["patients"]
    return f"{counted(cohort['scans'], 'scan')} of " * bool(known) + counted(cohort["patients"], "patient")


def _versions(versions: dict[str, str], *without: str) -> str:
    return ", ".join(f"{_LIBRARIES.get(name, name)} {text}" for name, text in versions.items() if name not in without)


def _data(run: Run, aliases: Aliases, cite: Citations) -> Iterator[str]:
    cohort, extraction = run.info["cohort"], run.info["extraction"]
    if run.synthetic:
        yield "The data were synthetic."
    yield (
        f"The analysis covered {counted(cohort['nodes'], 'node')} from {origin(run)}, "
        f"with {counted(usable_features(run), 'usable feature')} each."
    )
    tasks = [contrast(aliases, target) for target, info in run.info["targets"].items() if not info["mirror_of"]]
    yield f"It classified {'; and '.join(tasks)}."
    if not extraction:
        yield "The features came from an imported table [describe their extraction here]."
        return
    yield ExtractionSettings.from_json(extraction["settings"]).describe()
    versions = extraction["versions"]
    engine = (
        f"pyradiomics {versions['pyradiomics']}"
        if extraction["engine"] == "pyradiomics"
        else f"the built-in engine of LNFeatureSelection {versions['lnfs']}, which follows pyradiomics' definitions"
    )
    yield (
        f"They were computed by {engine} {cite('pyradiomics')} ({_versions(versions, 'lnfs', 'pyradiomics')}), with "
        "all other settings at their defaults."
    )


def _apparent(run: Run) -> Iterator[str]:
    yield (
        f"In {resampling(run, run.targets[0])}, features were z-scored and selected, and the classifier fitted and "
        "scored, on all nodes, with missing values replaced by the median. No node was held out, so every balanced "
        "accuracy is apparent: it overstates the accuracy in new patients, and no interval is given."
    )


def _held_out(run: Run, aliases: Aliases, cite: Citations) -> Iterator[str]:
    settings = run.info["settings"]
    schemes = Counter(resampling(run, target) for target in run.targets)
    usual = schemes.most_common(1)[0][0]
    others = [f"{resampling(run, t)} for {aliases.of_class(t)}" for t in run.targets if resampling(run, t) != usual]
    yield (
        f"Performance was estimated by stratified cross-validation ({'; '.join([usual, *others])}) that kept all nodes "
        "and scans of a patient in one fold, with the same folds for every selector. Median imputation, z-scoring, "
        "selection and the classifier were fitted on the training folds alone. The primary measure was the balanced "
        "accuracy of each repeat's pooled held-out predictions, averaged over the repeats, as were the area under the "
        "ROC curve, sensitivity and specificity; the accuracy on the training folds is reported as apparent."
    )
    yield (
        f"The 95% intervals rest on {DRAWS:,} bootstrap samples of patients, with the standard error widened by a "
        f"factor of {WIDENING:g} because the folds' models share training nodes; they are Wilson intervals for an "
        "accuracy and normal intervals for a paired difference, extended to allow for the folds' smaller training "
        "sets. A signal was claimed where the best accuracy exceeded 0.5 in a one-sided test at the 5% level."
    )
    if len(settings["selectors"]) > 1:
        yield f"The best selector's accuracy was corrected for its having been picked as the best {cite('best')}."
    if settings["curve"]:
        sizes = sorted({row["size"] for row in run.table("curve")})
        yield f"Accuracy was also estimated for {', '.join(settings['curve'])} with p = {', '.join(map(str, sizes))}."
    if settings["permutations"]:
        yield (
            f"A permutation test swapped whole patients' classes among patients with as many nodes and reran the "
            f"first repeat, selection included ({counted(settings['permutations'], 'permutation')}); p-values were "
            "adjusted by comparing with the best selector of each permutation."
        )
    if settings["by"]:
        yield f"The held-out predictions were also split by {aliases.of_column(settings['by'])}, without refitting."


def _evaluation(run: Run, aliases: Aliases, cite: Citations) -> Iterator[str]:
    yield from _held_out(run, aliases, cite) if run.held_out else _apparent(run)
    baselines = [baseline_label(row).lower() for row in run.table("baselines", run.targets[0])]
    yield f"The baselines, scored in the same way, were: {'; '.join(baselines)}."
    if any(row["stability"] is not None for row in run.table("summary")):
        yield f"The stability of the selections was measured by the index of Nogueira et al. {cite('stability')}."
    versions = run.info["versions"]
    yield (
        f"The analysis used LNFeatureSelection {versions['lnfs']} ({_versions(versions, 'lnfs')}) with the random seed "
        f"{run.info['settings']['seed']}."
    )


def methods(run: Run, aliases: Aliases, cite: Citations) -> dict[str, str]:
    """Paragraphs for a manuscript, by heading. What only the authors know is asked for in square brackets."""
    return {
        "Data and features": " ".join(_data(run, aliases, cite)),
        "Feature selection": " ".join(
            [f"The comparison followed Bardosi et al. {cite('paper')}.", *describe_selectors(run, cite)]
        ),
        "Evaluation": " ".join(_evaluation(run, aliases, cite)),
    }

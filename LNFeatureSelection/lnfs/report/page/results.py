"""One target's results, as the page shows them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lnfs.evidence import FEW_FEATURES
from lnfs.radiomics.names import describe_feature, feature_type
from lnfs.report.aliases import Aliases
from lnfs.report.wording import baseline_label, contrast, has_stand_in, resampling
from lnfs.runs.folder import Row, Run

_MOST_FEATURES = 12
_MOST_GROUPS = 30
_NO_CHOICE = ("ALL", "RND", "HCFR")


@dataclass(frozen=True)
class Results:
    """Every name of the user's in here has been through ``aliases``. ``figures`` holds SVG by kind of plot."""

    run: Run
    aliases: Aliases
    target: str
    figures: dict[str, str]

    @property
    def info(self) -> dict[str, Any]:
        """The target's part of ``run.json``."""
        return dict(self.run.info["targets"][self.target])

    @property
    def name(self) -> str:
        """The target."""
        return self.aliases.of_class(self.target)

    @property
    def mirror_of(self) -> str:
        """The target that this one is the mirror image of, if any."""
        return self.aliases.of_class(self.info["mirror_of"] or "")

    @property
    def contrast(self) -> str:
        """The classes on each side."""
        return contrast(self.aliases, self.target)

    @property
    def resampling(self) -> str:
        """The folds and repeats."""
        return resampling(self.run, self.target)

    @cached_property
    def ranked(self) -> list[Row]:
        """The selectors, best first."""
        return self.run.summary(self.target)

    @cached_property
    def baselines(self) -> list[Row]:
        """The baselines, each with a ``label``."""
        rows = self.run.table("baselines", self.target)
        return [row | {"label": baseline_label(row), "stand_in": has_stand_in(row)} for row in rows]

    @cached_property
    def differences(self) -> dict[tuple[str, str], Row]:
        """By selector and baseline."""
        return {(row["selector"], row["baseline"]): row for row in self.run.table("differences", self.target)}

    @property
    def permutations(self) -> list[Row]:
        """The permutation test, in the order of the ranking."""
        rows = {row["selector"]: row for row in self.run.table("permutations", self.target)}
        return [rows[row["selector"]] for row in self.ranked if rows]

    def _feature(self, row: Row, rows: list[Row]) -> Row:
        listed = f"; {row['stand_ins']}; "  # searched rather than split, since a name may hold a semicolon
        stand_ins = [other["feature"] for other in rows if f"; {other['feature']}; " in listed]
        return row | {
            "name": self.aliases.of_feature(row["feature"]),
            "meaning": describe_feature(row["feature"]) if feature_type(row["feature"]) != "other" else "",
            "stand_ins": list(map(self.aliases.of_feature, stand_ins)),
        }

    @property
    def selections(self) -> list[Row]:
        """The paper's Table 2 for the best selector of about ten features, and for the most stable such."""
        choosing = [row for row in self.ranked if not row["selector"].startswith(_NO_CHOICE)]
        steady = [row for row in choosing if row["n_features"] <= FEW_FEATURES and row["stability"] is not None]
        first = next(row for row in self.ranked if row["selector"] == self.run.shortlist(self.target))
        shown = [first, *sorted(steady, key=lambda row: -row["stability"])[:1]]
        tables = []
        for selector, summary in {row["selector"]: row for row in shown if row["selector"] != "ALL"}.items():
            rows = self.run.table("selected_features", self.target, selector)
            features = [self._feature(row, rows) for row in rows[:_MOST_FEATURES]]
            tables.append(summary | {"features": features, "ever": len(rows), "steadiest": summary is not first})
        return tables

    @cached_property
    def subgroups(self) -> dict[str, Any]:
        """The best selector in each subgroup that may be shown, and how many are not."""
        rows = self.run.table("subgroups", self.target, self.info["best"])
        if not rows:
            return {}
        column = self.run.info["settings"]["by"]
        names = self.aliases.of_groups(column, {row["value"]: row["patients"] for row in rows})
        shown = [row | {"value": names[row["value"]]} for row in rows if row["value"] in names][:_MOST_GROUPS]
        return {"column": self.aliases.of_column(column), "rows": shown, "omitted": len(rows) - len(shown)}

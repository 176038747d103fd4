"""Notices about the ratings of a question: repeats, runs, raters, and how they fit together."""

from reliability.notices.notice import Template

BLANK_KEYS = {
    role: Template(
        f"blank-{role}",
        f"{{place:place}}: the {role} is blank here, as it is for {{ratings:count rating}} in all. They were "
        "left out.",
        warning=True,
    )
    for role in ("item", "rater", "run", "question")
}
FILLED_DOWN = Template(
    "filled-down",
    "{place:place}: the item is blank here, as it is for {ratings:count rating} in all. Each was taken to be "
    "of the item above it.",
    warning=True,
)
_IDENTICAL = "Dropped {repeats:count identical repeat} by the same rater, as at {place:place}."
IDENTICAL_REPEATS = Template("identical-repeats/few", _IDENTICAL)
MANY_IDENTICAL_REPEATS = Template(
    "identical-repeats/many",
    _IDENTICAL,
    "So many may mean that the wrong column names the item, the rater or the run.",
    warning=True,
)
CONFLICTING_REPEATS = Template(
    "conflicting-repeats",
    "A rater gave an item different labels {cases:count time}; as chosen, {done}.",
    stated="A rater gave an item different labels {cases:count time}; we {done}.",
)
NO_REPEATS = Template(
    "second-key/repeats",
    "Many ratings were dropped as repeats, although {column:columns} differs between them.",
    "If it tells items apart, add it to --item; if it names questions or runs, set --question-column "
    "or --run.",
    warning=True,
)

RUNS_LEFT_OUT = Template(
    "runs-left-out", "As chosen, left out {runs:names}.", stated="We left out {runs:names}."
)
RUNS_RENAMED = Template("runs-renamed", "As chosen, read the run {changes:pairs as}.")
RUNS_POOLED = Template(
    "runs-pooled",
    "As chosen, pooled {runs:names} into one run.",
    warning=True,
    stated="We pooled {runs:names} into one run.",
)
SIMILAR_RUNS = Template(
    "similar-runs",
    "Runs with nearly the same name count as different: {pairs:pairs beside}.",
    "To join them, set --rename-run.",
    warning=True,
)
ADDED_TO_RUN = Template(
    "added/joined", "The added ratings joined {run:names}.", "For a run of their own, set --files to runs."
)
ADDED_AS_RUN = Template(
    "added/new",
    "The added ratings are a new run.",
    "If they are more of {run:names}, set --rename-run.",
    warning=True,
)
EDITS_SHARED = Template(
    "edits-shared", "The saved studies had different edits. Each edit now applies to all runs.", warning=True
)

SIMILAR_ITEMS = Template(
    "similar-ids/items",
    "The item IDs {ids:texts} differ only by case or spelling, and count as different items.",
    warning=True,
)
SIMILAR_RATERS = Template(
    "similar-ids/raters",
    "The rater IDs {ids:raters} differ only by case or spelling, and count as different raters.",
    warning=True,
)
DIFFERENT_TEXTS = Template(
    "different-texts",
    "Many items, such as {example:texts}, have another text in another file or run, so different things "
    "count as one item.",
    "Choose a better key with --item.",
    warning=True,
)
_APART = "The runs share no items, so they cannot be compared."
NO_SHARED_ITEMS = Template("no-shared-items/unknown", _APART, "Check --item.", warning=True)
FILES_SHARE_NO_ITEMS = Template(
    "no-shared-items/files", _APART, "If the files are pieces of one run, say so with --files.", warning=True
)
SHARED_UNDER_OTHER_KEY = Template(
    "no-shared-items/key",
    _APART,
    "They do share items under {key:columns}; choose it with --item.",
    warning=True,
)
_WRITTEN_OTHERWISE = (
    "{own:texts} stands where the others have {theirs:texts}, so the IDs may be written differently."
)
LONE_RATERS = Template(
    "joins-nothing/raters",
    "No item of {raters:raters} was rated by anyone else, so {ratings:count rating} count in no agreement. "
    + _WRITTEN_OTHERWISE,
    "Check --item.",
    warning=True,
)
LONE_RUNS = Template(
    "joins-nothing/runs",
    "No item of {runs:names} is in any other run. " + _WRITTEN_OTHERWISE,
    "Check --item.",
    warning=True,
)
PERFECT_AGREEMENT = Template(
    "perfect-agreement",
    "{columns:columns} never {columns:differs/differ} between an item’s ratings, while {varying:columns} "
    "{varying:does/do}. It may describe the item and be no rating.",
    "If so, set --label.",
    warning=True,
)
AGREED_QUESTIONS = Template(
    "perfect-agreement/questions",
    "Raters never differ on {questions:names}, which may describe the items and be no question.",
    "If so, set --question.",
    warning=True,
)
ITEMS_SPLIT = Template(
    "questions/split",
    "{files:files}: the items’ columns got different labels, and were taken as {count:count question}.",
    "If they are one, name them all with --label.",
    warning=True,
)

JUDGES = Template("judges", "{judges:names} counted as a model judge, and in no statistic of the humans.")
MODEL_AS_HUMAN = Template(
    "model-as-human",
    "By the name, {raters:raters} may be a model, but counts among the humans.",
    "To compare it with them, set --judge.",
    warning=True,
)
MODEL_AS_RUN = Template(
    "model-as-human/run",
    "By the name, {runs:names} may hold a model’s ratings, but counts as a repeat of the study.",
    "To compare it with the people, set --judge.",
    warning=True,
)
GOLD_UNMATCHED = Template(
    "gold-unmatched",
    "{place:place}: no rating matches a gold answer such as {answer:texts}, so there is no gold accuracy.",
    "Check --gold, or bring the labels into line with --rename.",
    warning=True,
)

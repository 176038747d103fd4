"""Notices about files: their bytes, their rows, and which column is what."""

from reliability.notices.notice import Template

ENCODING = Template(
    "encoding",
    "{files:files}: read as {encoding}, which gives {example:texts}.",
    "If that looks wrong, set --encoding.",
)
CODE_FENCE = Template("code-fence", "{files:files}: skipped the ``` lines around the data.")
CELLS_RESTORED = Template(
    "cells-restored",
    "{files:files}: undid the guard against spreadsheet formulas in {cells:count cell}, to match the "
    "other ratings.",
)
LITERAL_QUOTE = Template(
    "quotes/literal", "{place:place}: a cell goes on after its closing quote, and was read as one text."
)
SWALLOWED_ROWS = Template(
    "quotes/swallowing",
    "{place:place}: a quoted cell runs over lines that look like rows of their own.",
    "If they are, remove the quotes.",
    warning=True,
)
HIDDEN_SHEETS = Template("sheets/hidden", "{files:files}: left out the hidden {sheets:texts}.")
OTHER_SHEETS = Template(
    "sheets/other",
    "Left out {sheets:texts}, which did not look like more of the same ratings.",
    "Choose sheets with --sheet.",
    warning=True,
)

BLANK_ROWS = Template("blank-rows", "{files:files}: skipped {rows:count blank row}.")
TITLE_ROWS = Template(
    "title-rows", "{files:files}: skipped {rows:count row} above {first}, from {title:texts} on."
)
NO_HEADER = Template(
    "no-header/data",
    "{files:files}: {first} looks like data and not like a header.",
    "If it is one, set --header-row.",
    warning=True,
)
NUMERIC_HEADER = Template(
    "no-header/numbers",
    "{files:files}: {first} holds only numbers and was read as the header.",
    "If it is data, set --no-header.",
    warning=True,
)
TWO_HEADERS = Template(
    "two-headers", "{files:files}: {first} and the one below it name the columns together."
)
ROW_NAMES = Template(
    "row-names", "{files:files}: the header is one name short, so each row’s first cell is its name."
)
REPEATED_HEADER = Template(
    "repeated-header", "{files:files}: repeated column names were numbered: {columns:columns}."
)
FOOTERS = Template("footers", "{files:files}: the table was taken to end before {first}.")
ROWS_LEFT_OUT = Template(
    "rows-left-out", "{files:files}: left out {left_out:,} of {rows:count row}: {reasons:list}."
)
MOSTLY_UNUSED = Template(
    "mostly-unused",
    "{files:files}: {share:.0%} of the rows gave no rating in {columns:columns}.",
    "If the ratings are elsewhere, set --label.",
    warning=True,
)

READ_AS = Template("read-as", "Read {files:files} as: {roles:roles}.")
OTHER_READING = Template(
    "other-reading",
    "{files:files} could also be read in another way, with other results. {readings:prose}",
    warning=True,
)
UNNAMED_COLUMNS = Template(
    "columns",
    "{files:files}: the names do not say so, but {item:columns} was taken as the item and {rater:columns} as "
    "the rater.",
    "To change that, set --item and --rater.",
    warning=True,
)
COUNTER_IS_NO_ITEM = Template(
    "item-key/counter",
    "{files:files}: {counter:columns} counts each rater’s rows, so {item:columns} was taken as the item.",
    "To change that, set --item.",
    warning=True,
)
OTHER_KEY = Template(
    "item-key/rival",
    "{files:files}: {item:columns} was taken as the item, but {rival:columns} would group the ratings "
    "otherwise.",
    "To change that, set --item.",
    warning=True,
)
JOINED_KEY = Template(
    "second-key/joined",
    "{files:files}: {item:columns} name the item together.",
    "To change that, set --item.",
    warning=True,
)
POOLED_OVER = Template(
    "second-key/pooled",
    "{files:files}: {column:columns} splits each item’s ratings evenly, but they were pooled.",
    "If it tells items, questions or runs apart, set --item, --question-column or --run.",
    warning=True,
)
NOT_RATINGS = Template(
    "not-ratings/left-out",
    "{files:files}: {columns:columns} did not look like ratings and {columns:was/were} not counted.",
)
NEVER_DIFFERS = Template(
    "not-ratings/constant",
    "{files:files}: {columns:columns} never {columns:differs/differ} between an item’s ratings, and "
    "{columns:was/were} taken to describe the item.",
    "If that is a question, name it with --question.",
    warning=True,
)
DOUBTFUL_RATER = Template(
    "doubtful-rater",
    "{files:files}: {columns:columns} {columns:holds/hold} the same labels as the raters’ columns, and "
    "{columns:was/were} counted among them.",
    "If that is no rater, leave it out with --ignore.",
    warning=True,
)
UNRELATED_COLUMN = Template(
    "unrelated-column",
    "{files:files}: {columns:columns} {columns:was/were} counted among the raters, but the numbers there are "
    "on another scale than the others', or do not rise and fall with them.",
    "If that describes the items and is no rater, leave it out with --ignore.",
    warning=True,
)
FINAL_LABELS = Template(
    "final-labels",
    "{files:files}: {column:columns} was counted as a rater, but never departs from the others’ majority.",
    "If it holds the final labels, leave it out with --ignore.",
    warning=True,
)
ROW_ORDER = Template(
    "row-order",
    "{files:files}: no column identifies the items, so they are matched by the order of the rows.",
    "If the order differs, choose a key with --item.",
    warning=True,
)
SPANS = Template(
    "spans",
    "{files:files}: left out {questions:names}. Boxes, audio and relations are not supported: only labels "
    "or numbers for a whole item, and spans of its text.",
)

QUESTIONS = Template(
    "questions/found",
    "Found {count:count question}, and scored each alone: {questions:names}.",
    "To score only some, set --question.",
)
TICKED_COLUMNS = Template(
    "questions/ticks",
    "{files:files}: the yes/no columns {labels:labels} were read as the labels of one task.",
    "If they are separate questions, set --columns to questions.",
    warning=True,
)
POOLED_QUESTIONS = Template(
    "questions/pooled",
    "{files:files}: the values of {column:columns} were scored together.",
    "If they are separate questions, set --question-column.",
    warning=True,
)
OPTIONS_AS_QUESTIONS = Template(
    "questions/options",
    "{files:files}: options such as {example:labels} were read as a question and its answer.",
    "To score them as one set of labels, set --level to multilabel.",
)
QUESTION_LEFT_OUT = Template(
    "question-left-out/unusable", "Left out the question {question:names}. {cause:prose}", warning=True
)
QUESTIONS_NOT_SAVED = Template(
    "question-left-out/new",
    "Left out {questions:names}, which the saved study does not have.",
    "To score a new question, name it with --question.",
)

FILES_AS_RUNS = Template(
    "files-as-runs",
    "Each file has one rating an item, and was taken as a run.",
    "If each is one rater’s work, set --files to raters.",
    warning=True,
)
FILES_AS_RATERS = Template(
    "files-as-raters",
    "Each file has one row an item and a column per question, and was taken as one rater’s work.",
    "If each is a run, set --files to runs.",
)
COLUMNS_AS_RUNS = Template(
    "columns-as-runs",
    "{files:files}: {runs:names} were read as runs.",
    "To change that, set --columns.",
)
SAME_FILE = Template("same-file", "{twins:files} are the same file, so of course they agree.", warning=True)
RATER_TABLE = Template("rater-table/whole", "{files:files} gives rater attributes, matched on {key:columns}.")
PARTIAL_RATER_TABLE = Template(
    "rater-table/partial",
    "{files:files} gives rater attributes, matched on {key:columns}. It does not list "
    "{unlisted:count rater}.",
    warning=True,
)

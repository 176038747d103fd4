"""Notices about what a platform's export holds beside its ratings, and how its answers were put together."""

from reliability.notices.notice import Template

NO_RANKINGS = "Rankings are not supported: only one label, set of labels or number for a whole item."

RANKINGS = Template("rankings", "{files:files}: left out {questions:columns}. " + NO_RANKINGS, warning=True)
TYPED_ANSWERS = Template(
    "typed-answers", "{files:files}: left out what raters typed in {questions:names}, which is free text."
)
OTHER_ANSWERS = Template(
    "not-ratings/answers",
    "{files:files}: {columns:columns} {columns:was/were} not scored, as {columns:it/they} "
    "{columns:holds/hold} free "
    "text, a single value, or what raters say of themselves and their work.",
    "If that is a question, name it with --question.",
)
SURVEY_EXTRAS = Template(
    "not-ratings/survey",
    "{files:files}: {columns:columns} {columns:is/are} the survey’s own data, such as scores and browser "
    "details, and {columns:was/were} not counted.",
)
DATA_OR_ANSWER = Template(
    "not-ratings/data",
    "{files:files}: the export does not say which columns are answers, and {columns:columns} "
    "{columns:was/were} taken to describe the item.",
    "If that is a question, name it with --question.",
)

SEEN_UNANSWERED = Template(
    "seen-unanswered",
    "{files:files}: {code} marks a question that was seen but not answered, and is no rating "
    "({cells:count cell}).",
)
SEVERAL_CHOICES = Template(
    "several-choices", "{files:files}: a cell such as {example:texts} was read as several choices."
)
JOINED_OPTIONS = Template(
    "joined-options/columns",
    "{files:files}: {columns:columns} hold one option each, and were read together as answers to "
    "{count:count question}.",
    "To score such columns apart, name them with --label.",
)
OPTIONS_AS_ITEMS = Template(
    "joined-options/items",
    "{files:files}: the survey is one select-all question, so each option was read as an item that was "
    "ticked or not.",
)
NESTED_CHOICES = Template(
    "nested-choices", "{files:files}: each list in {columns:columns} was read as one path of nested choices."
)
UPLOAD_PREFIX = Template(
    "upload-prefix",
    "{files:files}: the uploads in {columns:columns} are known by their file names, without the prefix that "
    "Label Studio adds.",
)

GROUND_TRUTH_AS_GOLD = Template(
    "ground-truth/gold",
    "{files:files}: used {annotations:count ground-truth annotation} as known answers, and not as ratings.",
)
GROUND_TRUTH_AS_RATING = Template(
    "ground-truth/rating",
    "{files:files}: counted {annotations:count ground-truth annotation} as the work of the raters who made "
    "them. If they were corrected in review, agreement is overstated.",
    warning=True,
)
REVIEWED = Template(
    "review",
    "{files:files}: this is a review, so the annotators’ own versions were scored, and the reviewer’s "
    "decisions were left out.",
)
NO_RESPONSE_STATUS = Template(
    "no-response-status",
    "{files:files}: the export does not say which responses are drafts or were discarded, so all were "
    "counted.",
    "To leave those out, export the records with to_list(flatten=True) or to_datasets().",
    warning=True,
)
OTHER_LISTS = Template(
    "other-lists", "{files:files}: read the records under {used:texts}, and left out {lists:texts}."
)

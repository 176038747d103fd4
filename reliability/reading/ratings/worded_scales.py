"""The usual wordings of a rating scale, whose order can be offered."""

from collections.abc import Collection

from reliability.study.spelling import folded

FEWEST_STEPS = 3


def _two_sided(low: str, high: str) -> str:
    degrees = ("extremely", "completely", "totally", "strongly", "very", "", "mostly", "somewhat", "slightly")
    middle = ["neutral", "undecided", f"neither {high} nor {low}", f"neither {low} nor {high}"]
    below, above = ([f"{degree} {word}".strip() for degree in degrees] for word in (low, high))
    return ", ".join([*below, *middle, *above[::-1]])


# Each from its lowest step to its highest. Negative, neutral and positive are more often meant as categories.
_SCALES = [
    wording.split(", ")
    for wording in (
        _two_sided("disagree", "agree"),
        _two_sided("dissatisfied", "satisfied"),
        _two_sided("unlikely", "likely"),
        "never, rarely, seldom, occasionally, sometimes, often, very often, usually, always",
        "terrible, very bad, very poor, bad, poor, fair, average, ok, okay, good, very good, great, "
        "excellent",
        "none, very low, low, medium, moderate, high, very high",
        "none, absent, minimal, mild, moderate, severe, very severe",
        "not at all, slightly, a little, somewhat, moderately, very, extremely",
    )
]
_SENTIMENT = ["very negative", "negative", "neutral", "positive", "very positive"]


def usual_order(labels: Collection[str]) -> list[str]:
    """Lowest first, if all are steps of one scale."""
    steps = {folded(label): label for label in labels}
    scales = (
        [*_SCALES, *([_SENTIMENT] if len(steps) > FEWEST_STEPS else [])] if len(steps) >= FEWEST_STEPS else []
    )
    scale = next((each for each in scales if steps.keys() <= set(each)), [])
    return [steps[step] for step in scale if step in steps]

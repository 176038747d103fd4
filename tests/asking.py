"""The reader's questions, as a user meets them."""

import pytest

import reliability


def offered(read, *files, about, **options):
    """The keywords of each reading that is offered, given that the question matches `about`."""
    with pytest.raises(reliability.InputError, match=about) as question:
        read(*files, **options)
    return [each["keywords"] for each in question.value.readings]

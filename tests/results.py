import io
import json
from functools import cache

import jsonschema
from click.testing import CliRunner
from pypdf import PdfReader

from reliability.cli import commands


def numbers(result):
    """The statistics of a JSON result, without what it says about the files."""
    kept = {key: result[key] for key in ("level", "scorecard", "runs", "pairs", "slices", "groups", "judges")}
    return json.loads(json.dumps(kept), parse_float=lambda text: round(float(text), 9))


def pdf_pages(data, most=None):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(data)).pages[:most]]


def published_schema():
    return json.loads(CliRunner().invoke(commands, ["schema"]).stdout)


@cache
def validator():
    return jsonschema.Draft202012Validator(_closed(published_schema()))


def _closed(schema):
    """The published schema allows later keys; this one also finds keys that it fails to describe."""
    if isinstance(schema, list):
        return list(map(_closed, schema))
    if not isinstance(schema, dict):
        return schema
    inner = {key: _closed(value) for key, value in schema.items()}
    return {"additionalProperties": False} | inner if "properties" in schema else inner

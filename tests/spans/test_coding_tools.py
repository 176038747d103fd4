"""Simulated REFI-QDA projects and WebAnno TSV files, after their specifications."""

import io
import json
import zipfile

import pytest

import reliability
from reliability import InputError
from reliability.spans.study import spans_in
from reliability.study import limits
from tests.files import answer, notices, read


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def marked(study, question=None):
    """Each rating's quotes and labels."""
    own = (study.question(question) if question else study).main
    item, rater, label, text = (own.records[each].cells() for each in ("item", "rater", "label", "text"))
    return {
        (item[row], rater[row]): sorted((span.quote(text[row]), span.label) for span in spans_in(label[row]))
        for row in range(len(item))
    }


def selection(start, end, coder, code):
    return (
        f'<PlainTextSelection startPosition="{start}" endPosition="{end}" creatingUser="A">'
        f'<Coding creatingUser="{coder}"><CodeRef targetGUID="{code}"/></Coding></PlainTextSelection>'
    )


def qdpx(sources, origin="", prologue=""):
    project = (
        f'{prologue}<Project xmlns="urn:QDA-XML:project:1.0" origin="{origin}"><Users>'
        '<User guid="a" name="ann"/><User guid="b" name="bo"/><User guid="c" name="idle"/></Users>'
        '<CodeBook><Codes><Code guid="1" name="Cost"><Code guid="2" name="Other"/></Code>'
        '<Code guid="3" name="Trust"><Code guid="4" name="Other"/></Code></Codes></CodeBook>'
        f"<Sources>{sources}</Sources></Project>"
    )
    return {"x.qdpx": zipped({"project.qde": project, "Sources/t.txt": "\ufeff😀 dear\r\nbut safe"})}


def text_source(name, *selections):
    return f'<TextSource name="{name}" plainTextPath="internal://t.txt">{"".join(selections)}</TextSource>'


@pytest.mark.parametrize(("origin", "wide"), [("ATLAS.ti 8", 0), ("NVivo for Windows 12.6", 1)])
def test_a_project_gives_each_coders_passages(origin, wide):
    ann, bo = selection(2 + wide, 6 + wide, "A", 1), selection(12 + wide, 16 + wide, "B", 4)
    pdf = (
        '<PDFSource name="leaflet"><Representation><PlainTextContent>so cheap</PlainTextContent>'
        f"{selection(3, 8, '', 2)}{selection(0, 8, 'B', 2)}</Representation>"
        '<Coding creatingUser="A"><CodeRef targetGUID="1"/></Coding></PDFSource>'
    )
    study = read(qdpx(text_source("one", ann) + text_source("one", bo) + text_source("unread") + pdf, origin))
    assert marked(study) == {
        ("one", "ann"): [("dear", "Cost")],
        ("one", "bo"): [("safe", "Trust › Other")],
        ("leaflet", "ann"): [("cheap", "Cost › Other")],
        ("leaflet", "bo"): [("so cheap", "Cost › Other")],
    }
    assert "1 coding " in notices(study)["not-spans"]
    assert "1 document " in notices(study)["uncoded-documents"]


def test_a_document_that_one_coder_left_bare_is_asked_about():
    ann, bo = selection(2, 6, "A", 1), selection(2, 6, "B", 1)
    files = qdpx(text_source("one", ann, bo) + text_source("two", ann))
    assert ("two", "bo") not in marked(answer(files, "never opened"))
    assert marked(answer(files, "nothing to mark"))["two", "bo"] == []


def test_a_project_for_each_coder():
    files = {f"{who}.qdpx": qdpx(text_source("one", selection(2, 6, who, 1)))["x.qdpx"] for who in "AB"}
    assert list(marked(read(files)).values()) == [[("dear", "Cost")]] * 2


def test_xml_with_entities_or_past_the_limit_is_refused(monkeypatch):
    with pytest.raises(InputError, match="not a REFI-QDA project"):
        read(qdpx(text_source("&a;"), prologue='<!DOCTYPE Project [<!ENTITY a "one">]>'))
    monkeypatch.setattr(limits, "JSON_BYTES", 100)
    with pytest.raises(InputError, match="bytes of XML"):
        read(qdpx(""))


def tsv(word="Haag", *, is_marked=True):
    """Stacked spans, an escape, a sub-token after a wide character, a slot, and a layer that was imported."""
    bare = "_\t_"
    rows = [
        ("1-1\t0-3\tMs.", "*[1]|*[2]\tPER[1]|A\\|B[2]"),
        (f"1-2\t4-8\t{word}", "*[1]\tPER[1]"),
        ("2-1\t9-16\t😀plays", "_\t_"),
        ("2-1.1\t11-15\tplay", "*\t*"),
    ]
    return (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=x.Frame|ROLE_x.Frame:roles_x.Link|x.Entity\n#T_SP=x.POS|PosValue\n"
        "#T_SP=x.Entity|identifier|value\n#T_RL=x.Link|kind|BT_x.Entity\n\n\n#Text=Ms. Haag\n"
    ) + "".join(f"{token}\t_\t_\tNN\t{own if is_marked else bare}\t_\t_\t\n" for token, own in rows)


def spans_with(word):
    return [("Ms.", "A|B"), (f"Ms. {word}", "PER"), ("play", "marked")]


def test_webanno_files_are_raters_of_the_document_with_their_text():
    study = read({"ann.tsv": tsv(), "bo.tsv": tsv()})
    assert list(study.questions) == ["POS.PosValue", "Entity.value"]
    assert list(marked(study, "Entity.value").values()) == [spans_with("Haag")] * 2


@pytest.mark.parametrize("path", ["{0}/{1}.tsv", "{1}/{0}.tsv", "all/annotation/{0}/{1}.tsv"])
def test_webanno_folders_may_be_documents_or_raters(path, tmp_path):
    keys = [(word, rater) for word in ("Haag", "Wolf") for rater in ("ann", "bo")]
    for word, rater in keys:
        (file := tmp_path / path.format(word, rater)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(tsv(word), encoding="utf-8")
    assert marked(reliability.read(tmp_path), "Entity.value") == {key: spans_with(key[0]) for key in keys}


def test_an_inception_project_counts_finished_documents_and_changed_layers():
    states = {"ann": "FINISHED", "bo": "FINISHED", "admin": "IN_PROGRESS"}
    listed = [{"name": "d.txt", "user": user, "state": state} for user, state in states.items()]
    members = {
        "exportedproject.json": json.dumps({"annotation_documents": listed}),
        "annotation/d.txt/ann.tsv": tsv(),
        "annotation/d.txt/bo_1640571962933338928.tsv": tsv(is_marked=False),
        "annotation/d.txt/admin.tsv": tsv(is_marked=False),
        "annotation/d.txt/INITIAL_CAS.tsv": tsv(is_marked=False),
        "curation/d.txt/CURATION_USER.tsv": tsv(),
        "source/d.tsv": tsv(),
    }
    study = read({"x.zip": zipped(members)})
    assert list(study.questions) == ["Entity.value"]
    assert marked(study) == {("d.txt", "ann"): spans_with("Haag"), ("d.txt", "bo"): []}
    with pytest.raises(InputError, match="Export the project in that format"):
        read({"x.zip": zipped({"exportedproject.json": "{}", "annotation/d.txt/ann.zip": ""})})

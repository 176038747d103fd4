"""Notices in a saved study: their fields, and their sentence for when the wording is no longer known."""

from typing import Any

from reliability.notices.notice import RECORDED, Notice, Template
from reliability.notices.voice import PLAIN
from reliability.study.notice_catalogue import templates


def notice_to_dict(notice: Notice) -> dict[str, Any]:
    told = {"code": notice.code, "message": notice.message, "warning": notice.warning}
    return told | {"stated": notice.stated(), "wording": notice.template.key, "fields": dict(notice.fields)}


def notice_from_dict(saved: dict[str, Any]) -> Notice:
    template, warning = templates().get(saved.get("wording", "")), bool(saved["warning"])
    if template and set(saved["fields"]) == template.field_names:
        notice = Notice(template, saved["fields"], warning)
        # Raises now, as for any damage, if the fields were changed by hand.
        notice.stated(), notice.worded(PLAIN)
        return notice
    stated = str(saved.get("stated", ""))
    recorded = Template(f"{saved['code']}{RECORDED}", "{message:recorded}", stated="{stated}" * bool(stated))
    return Notice(recorded, {"message": str(saved["message"]), "stated": stated}, warning)

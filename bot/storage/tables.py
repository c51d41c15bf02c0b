"""Which tables hold personal data. `!mydata`, `!forgetme` and the retention period go by this.

A test holds that each table of the database is named here.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PersonalTable:
    """Each of its rows is about one `person`, and dates from the time `at`."""

    name: str
    part: str  # what `!mydata` calls it
    shown: str = ""  # the columns that `!mydata` shows as they are,
    as_json: str = ""  # those that it unpacks,
    as_time: str = ""  # and those that it gives as times, besides `at`
    room: bool = True  # its `room` column says whose files under logs/ may show a row
    of_class: bool = False  # its `class` column says whose minutes may
    person_name: str = "NULL"  # SQL for the name that the person went by
    in_use: str = "false"  # SQL for rows that outlast the retention period, which ends at :before
    identity: bool = False  # how someone is known again: all that ties them to their older rows


PERSONAL = (
    PersonalTable(
        "lines",
        "lines",
        "kind text name recipient picture alt file edited",
        person_name="iif(kind = 'reply', recipient, name)",
    ),
    PersonalTable("answers", "answers", "question topic correct slip", of_class=True),
    PersonalTable(
        "attendance",
        "attendance",
        "name mentor vote round hints",
        as_time="seen",
        of_class=True,
        person_name="name",
    ),
    PersonalTable(
        "doubts",
        "doubts",
        "number name question on_record answer delivered kept",
        person_name="name",
        in_use="kept",
    ),
    PersonalTable("board_points", "points", "number label removed", as_json="x names"),
    PersonalTable("board_changes", "undo", "kind"),
    PersonalTable("board_receipts", "whiteboard", "number", as_json="answer"),
    PersonalTable("models", "models", "task on_board off_record", as_json="fit settings walk"),
    PersonalTable(
        "model_data",
        "data",
        "size data",
        in_use="(room, person) IN (SELECT room, person FROM models WHERE at >= :before)",
    ),
    PersonalTable("predictions", "predictions", "off_record", as_json="point"),
    PersonalTable(
        "classes",
        "classes",
        "lesson title",
        as_json="questions",
        as_time="ended",
        in_use="id IN (SELECT class FROM attendance WHERE seen >= :before)",
    ),
    PersonalTable("loans", "loans", of_class=True),
    PersonalTable("quotations", "quotations", "text", in_use="true"),  # each goes with its line
    PersonalTable("personal_links", "links", "page name mentor", person_name="name"),
    PersonalTable(
        "irc_names", "names", "network userhost nick", room=False, person_name="nick", identity=True
    ),
    PersonalTable(
        "irc_accounts",
        "names",
        "network account",
        as_time="proven_since",
        room=False,
        person_name="account",
        identity=True,
    ),
    PersonalTable("discord_sent", "discord", "message channel", room=False),
    PersonalTable("discord_visits", "discord"),
    PersonalTable("discord_buttons", "discord", "label command text asks", room=False),
    PersonalTable("discord_prompts", "discord", "channel message content status closed"),
    PersonalTable("erasures", "erasures", room=False, in_use="true"),
)

# About a room alone. But the name of a private room holds its person's id.
ABOUT_ROOMS = (
    *("boards", "discord_rooms", "doubt_numbers", "public_periods", "room_links", "rooms"),
    *("stale_files", "timetable"),
)
# Each row is deleted with the personal row that it belongs to.
DEPENDENT = ("class_pictures", "class_questions", "class_sections", "file_links")
# About nobody, or kept in step with `lines` by triggers.
OTHER = ("publisher", "search", "search_config", "search_data", "search_idx", "search_state")

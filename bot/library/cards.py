"""Loading a persona from a YAML file or from CHARACTER.md. Both take every field."""

import dataclasses
import re
from itertools import islice
from pathlib import Path
from typing import get_args

from pydantic.alias_generators import to_camel

from bot.i18n import Language, Text
from bot.library import card_pictures, documents, portrait, sections
from bot.library.entry import Role
from bot.library.fields import Fields
from bot.library.persona import Budgets, FieldType, Insert, OutputField, OutputFormat, Persona
from bot.library.problems import Problem
from bot.library.script_sets import MAX_SETS
from bot.settings.values import InvalidValue, time_zone_named
from bot.text import tokens
from bot.text.clean import one_line
from bot.text.files import UnreadableFile
from bot.text.words import fold, is_chinese

MAX_NAME = 80
MAX_RETRIES = 10
_MOST_NAMED = 5
_TYPES: dict[str, FieldType] = {"string": "string", "number": "number", "boolean": "boolean"}


def load_card(path: Path, problems: list[Problem]) -> Persona:
    if path.suffix.lower() == ".md":
        fields, body = documents.read_markdown(path, problems)
        fallback_id, usual_examples = path.parent.name, "examples.md"
    else:
        fields, body = documents.read_yaml(path, problems), ""
        fallback_id, usual_examples = path.stem, None
    card_id = one_line(fields.text("id") or fallback_id, MAX_NAME)
    name = one_line(re.sub("^“(.*)”$", r"\1", fields.text("name")), MAX_NAME)
    description = fields.text("description")
    parts = sections.divide(body)

    def listed(key: str) -> tuple[str, ...]:
        found = [fields.text(key), *(text for section, text in parts if section == key)]
        return tuple(filter(None, found))

    def whole(key: str) -> str:
        return "\n\n".join(listed(key))

    prompt = whole("prompt")
    if not (name or description or prompt):
        raise UnreadableFile("library.empty_card")
    if not name:
        fields.report("warning", "name", "library.no_name", used=card_id)
        if body.startswith("```"):
            problems.append(Problem("warning", path, 1, Text("file.fenced_fields")))
    for line, hint in islice(sections.near_misses(body), _MOST_NAMED):
        text = Text("file.not_a_section", marker=one_line(line, 40), hint=hint)
        problems.append(Problem("warning", path, documents.line_with(path, line), text))
    budgets = _budgets(fields.section("budgets"))
    models = fields.section("models")
    examples_file, avatar = _examples_file(fields, usual_examples), _avatar(fields)
    examples = [text for section, text in parts if section == "examples"]
    galleries = card_pictures.folders_of(path, fields)
    persona = Persona(
        id=card_id,
        name=name or card_id,
        language=_language(
            fields.text("language"), description + prompt + whole("greeting") or name
        ),
        file=path,
        description=description,
        prompt=prompt,
        traits=fields.texts("traits", separated=False),
        nicknames=fields.texts("nick_name", "nicknames"),
        greetings=listed("greeting") + fields.texts("alternateGreetings", separated=False),
        group_greetings=listed("groupGreeting"),
        personality=whole("personality"),
        scenario=whole("scenario"),
        system_prompt=whole("systemPrompt"),
        post_history=whole("postHistory"),
        depth_prompt=Insert(
            whole("depthPrompt"),
            fields.number("depthPromptDepth", Insert.depth, least=0),
            fields.choice("depthPromptRole", get_args(Role), Insert.role),
        ),
        notes=whole("notes"),
        macros=bool(fields.flag("macros")),
        variable_schema=bool(fields.flag("variableSchema")),
        macro_name=one_line(fields.text("macroName"), MAX_NAME),
        avatar=avatar,
        examples="\n\n".join(examples) or _examples(fields, examples_file, budgets.examples),
        file_name=fields.text("fileName"),
        linked_world=fields.text("linkedWorld"),
        sources=tuple(Path(source) for source in (examples_file, avatar, *galleries) if source),
        pictures=card_pictures.listed(galleries, fields),
        voice=one_line(fields.text("voice"), MAX_NAME),
        worlds=fields.texts("worlds", "world"),
        script_sets=tuple(dict.fromkeys(fields.texts("scripts")))[:MAX_SETS],
        tags=fields.texts("tags", exact=bool(fields.flag("macros"))),
        skills=fields.texts("skills") if fields.has("skills") else None,
        is_default=bool(fields.flag("default")),
        budgets=budgets,
        output_format=_output_format(fields),
        client_side_json=bool(fields.flag("clientSideJsonRendering")),
        deepseek_immersion=bool(models.flag("deepseekV4FirstUserImmersion")),
        state_persistence=fields.flag("statePersistence"),
        time_injection=fields.flag("timeInjection"),
        time_zone=_time_zone(fields),
        narrator=bool(fields.flag("narrator")),
    )
    models.report_unknown()
    fields.report_unknown("spec", "imported")
    return persona


def _language(tag: str, text: str) -> Language:
    chinese = re.match("zh|chinese|.*中文", fold(tag)) if tag else is_chinese(text)
    return "zh" if chinese else "en"


def _budgets(fields: Fields) -> Budgets:
    values = {
        name: fields.number(to_camel(name), default, least=int(name == "recent_messages"))
        for name, default in dataclasses.asdict(Budgets()).items()
        if name != "stated"
    }
    stated = tuple(name for name in values if fields.has(to_camel(name)))
    fields.report_unknown()
    return Budgets(**values, stated=stated)


def _examples_file(fields: Fields, usual_name: str | None) -> Path | None:
    folder, name = fields.file.parent, fields.text("examples")
    if not name and usual_name and (folder / usual_name).exists():
        name = usual_name
    return documents.inside(folder, fields, "examples", name) if name else None


def _examples(fields: Fields, path: Path | None, budget: int) -> str:
    if path is None:
        return ""
    try:
        text = documents.read_plain(path, fields.problems).strip()
    except UnreadableFile as error:
        fields.problems.append(Problem("warning", path, error.line, error.text))
        return ""
    if 0 < budget < (size := tokens.estimate(text)):
        fields.report("hint", "examples", "library.examples_cut", size=size, budget=budget)
    return text


def _avatar(fields: Fields) -> str | None:
    name = fields.text("avatar")
    if not name or (len(name) <= 2048 and re.fullmatch(r"https?://\S+", name)):
        return name or None
    path = documents.inside(fields.file.parent, fields, "avatar", name)
    if path and not portrait.is_image(path):
        fields.report("warning", "avatar", "library.not_image", megapixels=portrait.MAX_MEGAPIXELS)
        return None
    return str(path) if path else None


def _time_zone(fields: Fields) -> str | None:
    try:
        return time_zone_named(fields.text("timeZone")) or None
    except InvalidValue as error:
        fields.report("warning", "timeZone", "library.bad_value", reason=error.text)
        return None


def _output_format(card: Fields) -> OutputFormat | None:
    declared = card.section("outputFormat")
    prompt, retries = card.text("outputFormatPrompt"), _retries(card)
    fields, reply_field = [], None
    for name in declared:
        if declared.is_text(name):
            fields.append(OutputField(name, description=declared.text(name)))
            continue
        about = declared.section(name)
        kind = fold(about.text("type")) or "string"
        if kind not in _TYPES:
            about.report("warning", "type", "library.unknown_type", value=one_line(kind, 40))
        fields.append(OutputField(name, _TYPES.get(kind, "string"), about.text("description")))
        if about.flag("reply"):
            if reply_field:
                declared.report("warning", name, "library.two_reply_fields")
            reply_field = name
        about.report_unknown()
    if reply_field:
        return OutputFormat(tuple(fields), reply_field, prompt, retries)
    if fields:
        card.report("warning", "outputFormat", "library.no_reply_field")
    elif prompt:
        card.report("hint", "outputFormatPrompt", "library.needs_output_format")
    return None


def _retries(card: Fields) -> int:
    retries = card.number("outputFormatRetries", OutputFormat.retries)
    if 0 <= retries <= MAX_RETRIES:
        return retries
    used = OutputFormat.retries if retries < 0 else MAX_RETRIES
    card.report(
        "warning", "outputFormatRetries", "library.bad_retries", most=MAX_RETRIES, used=used
    )
    return used

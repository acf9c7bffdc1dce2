"""From a file's bytes to a `ParsedNote`."""

import re
from collections.abc import Callable
from typing import Any

from ...graph.domain.ids import GroupKind
from ...graph.text.names import Naming
from ...graph.text.outline import Outline
from ...graph.text.sections import section_days
from ...graph.text.slugs import field_key, slug, tag_slug
from ..settings import Role, Settings
from . import conventions
from .conventions.records import as_meant, labelled_lines, relations
from .dates import date_in_folders, date_in_name, read_date, read_first, read_last, read_range
from .header import Header, check_header, find_header, placeholder, read_header
from .limits import MAX_NOTE_BYTES, Unreadable
from .links import items_of, links_in, named_by, targets_of, without_links
from .note import DateSource, Flaw, Link, Membership, Mention, ParsedNote, When
from .references import own_series, own_urls, references
from .roles import DATE_ROLES, GROUP_ROLES, LINK_ROLES, NAME_ROLES, roles_for
from .titles import title_in
from .values import PLACEHOLDER, Bare, Field, Written, texts, to_attr, to_json

_ID = re.compile(r"""\bid["']?[ \t]*[:=]""", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_BEFORE_TAG = re.compile(r"(?:^|\s)#")
_TRUTH = {"true": True, "yes": True, "on": True, "y": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "n": False, "0": False}


def decode(data: bytes) -> str:
    """A file's text, with LF line ends and no byte-order mark. Raises `Unreadable`."""
    if len(data) > MAX_NOTE_BYTES:
        raise Unreadable("too_large", f"the file is over {MAX_NOTE_BYTES // 10**6} MB; split it, or ignore it")
    try:
        text = data.decode().lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable("not_utf8", f"the file is not UTF-8 (see line {line}); save it as UTF-8") from None
    if "\0" in text:
        raise Unreadable("not_utf8", "the file holds NUL bytes, so it is binary or UTF-16; save it as UTF-8")
    if text.startswith("version https://git-lfs.github.com/spec/"):
        raise Unreadable("unreadable", "it is a Git LFS pointer, not the note; run `git lfs pull`")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if header := find_header(text):
        check_header(header)
    return text


def identity(text: str) -> str | None:
    """The header's `id`, by which a renamed note can be recognised."""
    header = find_header(_encodable(text))
    if not header or not _ID.search(header.source):
        return None
    try:
        fields, _ = read_header(header)
    except Unreadable:
        return None
    return _id_in(fields)


def _id_in(fields: list[Field]) -> str | None:
    ids = [text for field in fields if field.key.lower() == "id" for text in texts(field.value)]
    return ids[0] if len(ids) == 1 and not PLACEHOLDER.search(ids[0]) else None


def parse(path: str, text: str, settings: Settings) -> ParsedNote:
    """Read the note at `path`, which is relative to the vault. What cannot be understood goes in its `flaws`."""
    return _Parser(_encodable(path), _encodable(text), settings).note()


def _encodable(text: str) -> str:
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


class _Parser:
    """One note while it is being read."""

    def __init__(self, path: str, text: str, settings: Settings) -> None:
        self.path = path
        self.name = path.rpartition("/")[2].rsplit(".", 1)[0]
        self.settings = settings
        self.roles = roles_for(settings)
        self.flaws: list[Flaw] = []
        self.frontmatter: dict[str, Any] = {}
        self.fields: dict[str, Any] = {}
        self.attrs: dict[str, Any] = {}
        self.filling: dict[Role, list[tuple[tuple[int, int], Field]]] = {}
        """The fields that fill each role, with their order of preference."""
        self.links: list[Link] = []
        self.in_header: list[Field] = []

        header = find_header(text)
        end = header.end if header else 0
        self.header, self.body = text[:end], text[end:]
        self.outline = Outline(self.body)
        self.body_line = self.header.count("\n") + 1
        if header:
            self.add_header(header)
        self.add_body_fields()

    def add_header(self, header: Header) -> None:
        try:
            fields, self.flaws = read_header(header)
        except Unreadable as error:
            self.flaws.append(Flaw(1, "error", error.code, error.message))
            return
        self.in_header = fields
        has_links, has_placeholders = "[" in header.source, PLACEHOLDER.search(header.source)
        for field in fields:
            if field_key(field.key) in self.fields:
                self.warn(field, "duplicate_key", f"{field.key!r} is given twice; keep one")
            self.frontmatter[field.key] = self.add(field)
            for key, value in field.value.items() if isinstance(field.value, dict) else ():
                if self.roles[dotted := f"{field.key}.{key}"]:
                    self.add(Field(dotted, value, field.line))
            if has_placeholders and any(PLACEHOLDER.match(text.lstrip("[")) for text in texts(field.value)):
                self.flaws.append(placeholder(field))
            if has_links and not any(role in LINK_ROLES for role, _ in self.roles[field.key]):
                for text in texts(field.value):
                    is_wiki = "[[" in text
                    self.links += [Link("link", to, field.line, is_wiki) for to in links_in(text)]

    def add_body_fields(self) -> None:
        """Add what the body and the status say of each role that the header leaves open."""
        in_header = set(self.filling)
        found = [field for find in conventions.FIELDS for field in find(self.outline, self.roles)]
        fields = [
            Field(key, value, self.line_at(at), in_body=True)
            for at, key, value in sorted(found, key=lambda field: field[0])
            if self.outline.is_prose(at)
        ]
        statuses = [*self.all("status"), *(field for field in fields if field_key(field.key) == "status")]
        for status in statuses:
            stated = (relation for text in texts(status.value) for relation in relations(text))
            fields += [Field(key, value, status.line, in_body=True) for key, value in stated]
        for field in filter(None, map(as_meant, fields)):
            roles = self.roles[field.key]
            if roles and not any(role in in_header for role, _ in roles):
                self.add(field)

    def add(self, field: Field) -> Any:
        """Record a field, and return its JSON value."""
        written: Written | None = field.value
        roles = self.roles[field.key]
        for role, rank in roles:
            if texts(field.value):
                # Of a key given twice, the last counts in a header, as in other tools, and the first in a body.
                order = rank, field.line if field.in_body else -field.line
                self.filling.setdefault(role, []).append((order, field))
            if role in NAME_ROLES:
                written = None
            elif role in DATE_ROLES and isinstance(written, str) and written:
                written = Bare(written)  # a date here, with or without quotes
        value = to_json(field.value, typed=written is not None)
        if (key := field_key(field.key)) and not (field.in_body and key in self.attrs):
            self.fields[key] = value
            self.attrs.pop(key, None)
            if value is not None:
                self.attrs[key] = to_attr(value, written, self.settings.zone)
        return value

    def all(self, role: Role) -> list[Field]:
        """The fields that fill a role, the preferred keys first."""
        if role not in self.filling:
            return []
        return [field for _, field in sorted(self.filling[role], key=lambda ranked: ranked[0])]

    def warn(self, field: Field, code: str, message: str) -> None:
        self.flaws.append(Flaw(field.line, "warning", code, message))

    def read[T](self, role: Role, read: Callable[[Written, Settings], T], code: str) -> T | None:
        """The value of the first field to fill a role, or None and a flaw."""
        if role not in self.filling:
            return None
        field = self.all(role)[0]
        try:
            return read(field.value, self.settings)
        except ValueError as error:
            if any(map(PLACEHOLDER.search, texts(field.value))):
                self.flaws.append(placeholder(field))
            else:
                self.flaws.append(Flaw(field.line, "error", code, f"{field.key}: {error}"))
            return None

    def note(self) -> ParsedNote:
        tags = [tag for find in conventions.TAGS for tag in find(self.outline)]
        for conflict in self.outline.conflicts:
            message = "a merge conflict is not resolved; keep one side, and remove the markers"
            self.flaws.append(Flaw(self.line_at(conflict), "error", "merge_conflict", message))
        updated = self.read("updated", read_last, "bad_date")
        date, date_source = self.date(updated)
        title = self.title(date if date_source == "filename" else None)
        naming = self.naming(title)
        links, linking, referring = self.body_links(naming)
        return ParsedNote(
            header=self.header,
            body=self.body,
            title=title,
            key=_id_in(self.in_header),
            frontmatter=self.frontmatter,
            fields=self.fields,
            attrs=self.attrs,
            date=date,
            date_source=date_source,
            updated=updated,
            range=self.read("summarizes_range", read_range, "bad_range"),
            state_snapshot=bool(self.read("state_snapshot", _read_truth, "bad_value")),
            naming=naming,
            groups=self.groups(tags),
            links=self.distinct_links(links),
            references=tuple(dict.fromkeys(mention.targets for mention in referring)),
            mentions=sorted([*linking, *referring]),
            given=self.given(),
            outline=self.outline,
            days=section_days(self.outline, self.settings),
            flaws=tuple(sorted(dict.fromkeys(self.flaws), key=lambda flaw: flaw.line)) if self.flaws else (),
        )

    def title(self, date: When | None) -> str:
        for field in self.all("title"):
            title = " ".join(", ".join(texts(field.value)).split())
            if not PLACEHOLDER.fullmatch(title) and not (field.in_body and title_in(self.path, self.outline)):
                return title
        named = name if isinstance(name := self.frontmatter.get("name"), str) and not PLACEHOLDER.search(name) else ""
        folder = self.path.split("/")[-2] if "/" in self.path and self.name in ("index", "_index") else None
        day = date.text if date and self.name.isdecimal() and len(self.name) < 3 else None
        return title_in(self.path, self.outline) or " ".join(named.split()) or day or folder or self.name

    def naming(self, title: str) -> Naming:
        labelled = [(field.key, text) for field in self.in_header for text in texts(field.value)]
        labelled += [(line["key"].strip("_ "), line["value"].strip()) for line in labelled_lines(self.outline)]
        others = [*own_urls(labelled), *(name for find in conventions.NAMES for name in find(self.outline))]
        aliases = (name for field in self.all("aliases") for name in _names(field))
        series = own_series(self.path, title, labelled, self.outline)
        return Naming(title, *(tuple(dict.fromkeys(names)) for names in (aliases, others, series)))

    def body_links(self, naming: Naming) -> tuple[list[Link], list[Mention], list[Mention]]:
        """The body's links; where it makes them; and where it makes references."""
        outline, links, mentions = self.outline, [], []
        referring = [
            *references(outline, naming.series),
            *(found for find in conventions.REFERENCES for found in find(outline)),
        ]
        taken = {mention.start for mention in referring if outline.text.startswith("#[[", mention.start - 1)}
        for link in outline.links:
            if (targets := targets_of(link.form, link.address)) and link.start not in taken:
                links.append(Link("link", targets, self.line_at(link.start), link.form == "wiki"))
                mentions.append(Mention(link.start, link.end, targets))
        return links, mentions, referring

    def given(self) -> frozenset[str]:
        """A status that says "Amends 4" gives one cause, but is no list of them."""
        fields = [*self.in_header, *(field for field in self.all("follows") if field_key(field.key) == "follows")]
        return frozenset(
            LINK_ROLES[role] for field in fields for role, _ in self.roles[field.key] if role in LINK_ROLES
        )

    def line_at(self, offset: int) -> int:
        return self.body_line + self.outline.line_at(offset)

    def date(self, updated: When | None) -> tuple[When | None, DateSource | None]:
        source: DateSource
        created = self.read("created", read_first, "bad_date")
        if "date" in self.filling:
            date, source = self.read("date", read_date, "bad_date"), "date"
        elif date := date_in_name(self.name, self.settings) or date_in_folders(self.path, self.settings):
            source = "filename"
        elif "created" in self.filling:
            date, source = created, "created"
        elif "updated" in self.filling:
            date, source = updated, "updated"
        else:
            return None, None
        return date, source if date else "invalid"

    def groups(self, tags: list[str]) -> tuple[Membership, ...]:
        named: list[tuple[GroupKind, str]] = []
        for role, kind in GROUP_ROLES.items():
            if role in self.filling:
                named += [(kind, name) for name in self.group_names(role)]
        folders = self.path.split("/", 2)
        if len(folders) == 3 and folders[0].lower() == "projects" and all(kind != "project" for kind, _ in named):
            named.insert(0, ("project", folders[1]))
        named += [("tag", tag) for tag in tags]
        groups: dict[tuple[GroupKind, str], Membership] = {}
        for kind, name in named:
            if key := tag_slug(name) if kind == "tag" else slug(name):
                groups.setdefault((kind, key), Membership(kind, key, name))
        return tuple(groups.values())

    def group_names(self, role: Role) -> list[str]:
        fields = self.all(role)
        if role == "project":
            names = _names(fields[0], commas=False)
            if len(names) > 1:
                self.warn(fields[0], "extra_project", "a note has one project; make the others tags")
            return names[:1]
        names = [name for field in fields for name in _names(field, commas=role != "episode_id")]
        if role != "tags":
            return names
        # With no comma, bracket or quotation mark to say otherwise, spaces part the tags of a header.
        spaced = {field.value for field in fields if type(field.value) is Bare and not field.in_body}
        return [tag.strip() for name in names for tag in (name.split() if name in spaced else _BEFORE_TAG.split(name))]

    def distinct_links(self, in_body: list[Link]) -> tuple[Link, ...]:
        causal = [
            Link(kind, targets, field.line)
            for role, kind in LINK_ROLES.items()
            if role in self.filling
            for field in self.all(role)
            for targets in named_by(field)
        ]
        links: dict[object, Link] = {}
        stated = {(link.targets, link.line) for link in causal}
        for link in (*causal, *self.links, *in_body):
            if link.kind != "link" or (link.targets, link.line) not in stated:
                links.setdefault((link.kind, link.targets), link)
        return tuple(links.values())


def _names(field: Field, commas: bool = True) -> list[str]:
    items = items_of(field) if commas and field.key.lower() != "id" else texts(field.value)
    return [without_links(item) for item in items if not PLACEHOLDER.search(item)]


def _read_truth(value: Written, _: Settings) -> bool:
    word = " ".join(texts(value))
    if word.lower() not in _TRUTH:
        raise ValueError(f"{word[:50]!r} is neither true nor false; write one of them")
    return _TRUTH[word.lower()]

"""Which keys mean what."""

from functools import lru_cache
from typing import get_args

from ...graph.domain.ids import GroupKind
from ...graph.text.slugs import field_key
from ..settings import Role, Settings
from .note import LinkKind

_OTHER_KEYS: dict[Role, tuple[str, ...]] = {
    "created": ("start_date", "date_created", "creation_date", "created_at", "created_on", "pubdate", "publish_date"),
    "updated": ("modified", "date_modified", "last_modified", "lastmod", "last_updated", "updated_at", "date_updated"),
    "tags": ("tag", "taxonomies.tags"),
    "aliases": ("alias", "id"),
    "follows": ("amends",),
    "supersedes": ("replaces", "supercedes"),
    "superseded_by": ("replaced_by", "superceded_by"),
    "entity": ("entities",),
}

LINK_ROLES: dict[Role, LinkKind] = {
    "follows": "follows",
    "supersedes": "supersedes",
    "superseded_by": "superseded_by",
    "summarizes": "summarizes",
}
GROUP_ROLES: dict[Role, GroupKind] = {
    "project": "project",
    "tags": "tag",
    "entity": "entity",
    "causal_chain_id": "chain",
    "episode_id": "episode",
}
NAME_ROLES = frozenset({"title", "aliases", *LINK_ROLES, *GROUP_ROLES})
"""Their values are names, so `007` and `1.10` are not numbers."""
DATE_ROLES = frozenset({"date", "created", "updated"})


class Roles(dict[str, tuple[tuple[Role, int], ...]]):
    """For a key as written, the roles it fills, each with the key's rank among those that fill it."""

    def __init__(self, extra: dict[Role, tuple[str, ...]]) -> None:
        self._known: dict[str, dict[Role, int]] = {}
        for role in get_args(Role):
            for rank, key in enumerate((*extra.get(role, ()), role, *_OTHER_KEYS.get(role, ()))):
                self._known.setdefault(_letters(key), {}).setdefault(role, rank)

    def __missing__(self, key: str) -> tuple[tuple[Role, int], ...]:
        roles = tuple(self._known.get(_letters(key), {}).items())
        if len(self) < 10_000:
            self[key] = roles
        return roles


def roles_for(settings: Settings) -> Roles:
    return _roles(tuple(settings.fields.items()))


@lru_cache(maxsize=8)
def _roles(extra: tuple[tuple[Role, tuple[str, ...]], ...]) -> Roles:
    return Roles(dict(extra))


def _letters(key: str) -> str:
    """`episode_id`, `Episode ID` and `episodeId` are one key."""
    return field_key(key).replace("_", "")

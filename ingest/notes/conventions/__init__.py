"""Each tool's own ways of writing fields, links and names, one module a tool. The reader knows only these lists."""

from . import logseq, obsidian, records, sites

FIELDS = (records.key_lines, records.table_fields, records.section_fields, obsidian.inline_fields)
"""Each gives the offset, key and value of the fields that it finds in a body."""
TAGS = (obsidian.hashtags, logseq.bracketed_tags)
"""Each gives the tags of a body."""
REFERENCES = (logseq.block_references, obsidian.drawings, sites.pages)
"""Each gives the references that it finds in a body."""
NAMES = (logseq.block_ids,)
"""Each gives names that mean exactly this note."""
TITLES = (logseq.page_name,)
"""Each gives the title that a path implies, if it does."""

// Adds the groups that are new. A group keeps the name it was first written with.
// $rows: each {key, label, slug, name}
UNWIND $rows AS row
MERGE (group:Group {key: row.key})
ON CREATE SET group:$(row.label), group.slug = row.slug, group.name = row.name

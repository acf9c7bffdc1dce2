// Which projects' notes follow from another project's.
MATCH (project:Project)<-[:IN_PROJECT]-(:Note)-[:FOLLOWS]->(cause)-[:IN_PROJECT]->(other WHERE other <> project)
WITH project, other, cause ORDER BY cause.path
RETURN project.slug AS project, other.slug AS rests_on, count(*) AS links, collect(DISTINCT cause.path) AS causes
ORDER BY links DESC, project, rests_on

// Records the moments of git commits.
// $rows: each {sha, moment}
UNWIND $rows AS row
MERGE (commit:Commit {sha: row.sha})
ON CREATE SET commit.moment = row.moment

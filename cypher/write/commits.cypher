// Records the moments of git commits.
// $rows: each [sha, moment]
UNWIND $rows AS row
MERGE (commit:Commit {sha: row[0]})
ON CREATE SET commit.moment = datetime(row[1])

// Those of some git commits that have been replayed.
// $commits: their ids
MATCH (commit:Commit) WHERE commit.sha IN $commits
RETURN collect(commit.sha) AS seen

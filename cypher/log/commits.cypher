// Every commit that has been replayed.
MATCH (commit:Commit)
RETURN commit.sha AS sha, commit.moment AS at

// The slugs of one kind of group that had a note at a moment.
// $prefix: the kind and a colon
// $moment: a datetime
MATCH (group:Group)
WHERE group.key STARTS WITH $prefix AND EXISTS { (group)<-[r WHERE r.valid_from <= $moment < r.valid_to]-() }
RETURN group.slug AS slug

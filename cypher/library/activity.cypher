// How many notes were added, changed, renamed and deleted in each month.
MATCH (layer:Layer)
WITH left(toString(layer.recorded_at), 7) AS month, collect(layer.change) AS changes
RETURN month,
  size([change IN changes WHERE change = 'added']) AS added,
  size([change IN changes WHERE change = 'changed']) AS changed,
  size([change IN changes WHERE change = 'renamed']) AS renamed,
  size([change IN changes WHERE change = 'deleted']) AS deleted
ORDER BY month

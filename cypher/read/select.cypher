// The layers that pass the filters: the one place where filters are applied.
// $moment: a datetime; later layers are never seen
// $floor: layers that ended by then are left out; the moment itself, except to look across all time
// $asked: the rest, as one map: Neo4j would plan anew for each mix of null and other parameters
//   among: null, or the only candidates: layer ids, whatever their times, and note ids
//   stop_at: null, or how many are enough
//   groups: lists of group keys; a layer needs one key from each list
//   mentioned: null, or layer ids that count as having any entity
//   folders: path prefixes, of which a layer needs one
//   since: null, or {day, instant}; the instant is null unless a time was typed
//   until: likewise
//   sections: whether a layer passes those two by a dated section as well
//   changed_since: null, or a datetime
//   snapshots: whether to keep only state snapshots
//   summaries: whether to keep only summaries; date bounds then test a summary's range
//   where: tests of header fields, each {key, op, text, number, days, instants}
//   clue: null, or one of those tests that only a value holding its text can pass
//   order: 'date', 'date-asc', 'path', or null for all of them in no order
//   offset: where the page starts
//   limit: its length, or null

// Enter by the narrowest way at hand, which settles the layers' times. Every filter is tested below in any case.
CALL () {
  WHEN $asked.among IS NOT NULL THEN
    UNWIND $asked.among AS id
    CALL (id) {
      WHEN id CONTAINS '-' THEN MATCH (layer:Layer {id: id}) RETURN layer
      ELSE MATCH (:AnyNote {id: id})-[:HAS_LAYER]->(layer)
        WHERE layer.valid_to > $floor AND layer.valid_from <= $moment AND layer.change <> 'deleted' RETURN layer
    }
    RETURN DISTINCT layer
  WHEN $asked.snapshots OR $asked.summaries OR size($asked.groups) > 0 AND $asked.mentioned IS NULL
    OR size($asked.folders) > 0 OR $asked.changed_since IS NOT NULL OR $asked.clue IS NOT NULL THEN
    CALL () {
      WHEN $asked.snapshots OR $asked.summaries THEN MATCH (layer:Layer {stands_in: true}) RETURN layer
      WHEN size($asked.groups) > 0 AND $asked.mentioned IS NULL THEN
        UNWIND $asked.groups[0] AS key
        MATCH (group:Group) WHERE group.key STARTS WITH key AND (group.key = key OR group.key STARTS WITH key + '/')
        MATCH (group)<--(note) WITH DISTINCT note
        MATCH (note)-[:HAS_LAYER]->(layer) RETURN layer
      WHEN size($asked.folders) > 0 THEN
        UNWIND $asked.folders AS folder
        MATCH (layer:Layer WHERE layer.path STARTS WITH folder) RETURN layer
      WHEN $asked.changed_since IS NOT NULL THEN
        MATCH (layer:Layer WHERE layer.recorded_at >= $asked.changed_since) RETURN layer
      // A note has the fields of its current layer, and takes half as long to read.
      ELSE {
        MATCH (note:Note)
        WHERE any(value IN note[$asked.clue.key] WHERE toLower(toString(value)) CONTAINS $asked.clue.text)
        WITH DISTINCT note MATCH (note)-[:CURRENT]->(layer) RETURN layer
        UNION ALL
        MATCH (layer:Layer WHERE $floor < layer.valid_to < datetime({year: 9999}) AND layer.valid_from <= $moment)
        RETURN layer
      }
    }
    WITH layer WHERE layer.valid_to > $floor AND layer.valid_from <= $moment RETURN DISTINCT layer
  ELSE
    MATCH (layer:Layer WHERE layer.valid_to > $floor AND layer.valid_from <= $moment) RETURN layer
}
// The CASE keeps the tests in this order: reading a property is most of a scan's cost.
WITH layer WHERE CASE WHEN
  all(test IN $asked.where WHERE CASE test.op WHEN '' THEN layer[test.key] IS NOT NULL
    // A list passes if any item does, and != is the denial of =.
    ELSE test.op = '!=' XOR any(value IN [] + layer[test.key] WHERE CASE
      WHEN test.op = '~' THEN toLower(toString(value)) CONTAINS test.text
      WHEN value IS :: STRING AND test.op IN ['=', '!='] THEN toLower(value) = test.text
      // Anything else is compared as [value, lowest, highest], in its own type.
      ELSE any(it IN [CASE
          WHEN value IS :: DATE THEN [value] + test.days
          WHEN value IS :: ZONED DATETIME THEN [value] + test.instants
          WHEN value IS :: INTEGER | FLOAT THEN [value, test.number, test.number]
          WHEN test.number IS NOT NULL AND NOT test.op IN ['=', '!='] THEN [toFloatOrNull(value), test.number, test.number]
          ELSE [toLower(toString(value)), test.text, test.text] END]
        WHERE coalesce(CASE test.op
          WHEN '<' THEN it[0] < it[1]
          WHEN '<=' THEN it[0] <= it[2]
          WHEN '>' THEN it[0] > it[2]
          WHEN '>=' THEN it[0] >= it[1]
          ELSE it[1] <= it[0] <= it[2] END, false)) END) END)
  AND all(keys IN $asked.groups WHERE
    any(key IN keys WHERE key IN layer.groups) OR keys[0] STARTS WITH 'entity:' AND layer.id IN $asked.mentioned)
  AND (size($asked.folders) = 0 OR any(folder IN $asked.folders WHERE layer.path STARTS WITH folder))
  AND ($asked.changed_since IS NULL OR layer.recorded_at >= $asked.changed_since)
  AND (NOT $asked.snapshots OR layer.state_snapshot)
  AND (NOT $asked.summaries OR layer.is_summary)
  AND ($asked.sections AND any(day IN coalesce(layer.section_days, [])
    WHERE coalesce($asked.since.day, day) <= day <= coalesce($asked.until.day, day))
  OR ($asked.since IS NULL OR CASE
    WHEN $asked.summaries AND layer.range_end IS NOT NULL THEN layer.range_end >= $asked.since.day
    WHEN $asked.since.instant IS NULL THEN layer.day >= $asked.since.day
    ELSE layer.date >= $asked.since.instant END)
  AND ($asked.until IS NULL OR CASE
    WHEN $asked.summaries AND layer.range_start IS NOT NULL THEN layer.range_start <= $asked.until.day
    WHEN $asked.until.instant IS NULL THEN layer.day <= $asked.until.day
    ELSE layer.date <= $asked.until.instant END))
THEN $asked.among IS NOT NULL OR $floor = $moment OR layer.change <> 'deleted' END
LIMIT coalesce($asked.stop_at, 1000000000)
WITH collect(layer) AS layers
RETURN size(layers) AS total, CASE WHEN $asked.order IS NULL THEN [layer IN layers | layer.id] ELSE COLLECT {
  UNWIND layers AS layer
  WITH layer, CASE WHEN $asked.order <> 'path' THEN layer.date END AS date
  ORDER BY date IS NULL, CASE WHEN $asked.order = 'date' THEN date END DESC, date, layer.path
  SKIP $asked.offset LIMIT coalesce($asked.limit, 1000000000)
  RETURN layer.id
} END AS ids

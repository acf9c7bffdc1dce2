// The last moment at which something was recorded up to a moment, those on either side of it, and what it changed.
// $moment: a datetime
// $now: the last moment fully stored
// $limit: the most layers to return
LET at = COLLECT {
  MATCH (layer:Layer) WHERE layer.recorded_at <= $moment RETURN layer.recorded_at AS at ORDER BY at DESC LIMIT 1
}[0]
RETURN at,
  COLLECT {
    MATCH (layer:Layer) WHERE layer.recorded_at < at RETURN layer.recorded_at AS other ORDER BY other DESC LIMIT 1
  }[0] AS earlier,
  COLLECT {
    MATCH (layer:Layer) WHERE $moment < layer.recorded_at <= $now RETURN layer.recorded_at AS other ORDER BY other LIMIT 1
  }[0] AS later,
  COLLECT { MATCH (layer:Layer {recorded_at: at}) RETURN layer.id LIMIT $limit } AS layers

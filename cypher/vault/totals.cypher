// How many notes and layers there are, and how many chunks wait for a vector.
CALL () { MATCH (n:Note) RETURN count(n) AS notes }
CALL () { MATCH (n:Layer) RETURN count(n) AS layers }
CALL () { MATCH (n:Unembedded) RETURN count(n) AS pending }
RETURN notes, layers, pending

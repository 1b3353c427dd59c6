xdmp:collection-delete("returned")

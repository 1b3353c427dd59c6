/** Stamps five parcels, and spawns itself while any is left. A repeated or lost commit would show in the tally. */
export const STAMP_PARCELS = `
  let $batch := (/parcel[not(stamp)])[1 to 5]
  where $batch
  return (
    for $parcel in $batch return xdmp:node-insert-child($parcel, <stamp/>),
    xdmp:node-replace(/tally, <tally>{ xs:integer(/tally) + 1 }</tally>),
    xdmp:spawn("stamp.xqy"),
    xdmp:log("stamped")
  )`;

export function createParcels(count: number): string {
  return `xdmp:document-insert("/tally.xml", <tally>0</tally>),
    for $i in 1 to ${count} return xdmp:document-insert(concat("/parcels/", $i, ".xml"), <parcel/>)`;
}

export const INCREMENT = "xdmp:node-replace(/tally, <tally>{ xs:integer(/tally) + 1 }</tally>)";

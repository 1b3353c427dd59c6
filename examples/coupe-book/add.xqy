let $name := xdmp:get-request-field("name", "")
let $year := xdmp:get-request-field("year", "")
return
  if (xdmp:get-request-method() ne "POST" or $name eq "" or not($year castable as xs:gYear))
  then (xdmp:set-response-code(400, "Bad Request"), "Post a name and a year.")
  else (
    xdmp:document-insert("/coupes/" || xdmp:random() || ".xml", <coupe year="{ $year }">{ $name }</coupe>, (), "coupes"),
    xdmp:redirect-response("./")
  )

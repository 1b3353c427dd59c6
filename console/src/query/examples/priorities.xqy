xquery version "1.0-ml";
(: Each priority has its own queue and its own 16
   slots. So the urgent orders start at once, however
   many others wait.

   Open Tasks now to see 32 of them running. :)

for $order in collection("example-orders")
let $work := string($order/work)
let $seconds := xs:integer($order/seconds)
let $priority := string($order/priority)
return xdmp:spawn-function(
  function () {
    xdmp:sleep($seconds * 1000),
    xdmp:log("Done: " || $work)
  },
  <options xmlns="xdmp:eval">
    <priority>{ $priority }</priority>
  </options>
),

for $order in collection("example-orders")
group by $priority := string($order/priority)
return object-node {
  "priority": $priority,
  "tasks queued": count($order),
  "seconds of work": sum($order/seconds)
}

(: Lists the coupes that have been cut, with a form to add one. :)
xdmp:set-response-content-type("text/html"),
"<!DOCTYPE html>",
<html lang="en">
  <head>
    <title>Coupe book</title>
    <link rel="stylesheet" href="style.css"/>
  </head>
  <body>
    <h1>Coupe book</h1>
    <ul>{
      for $coupe in collection("coupes")/coupe
      order by $coupe/@year descending
      return <li>{ string($coupe/@year) }: { string($coupe) }</li>
    }</ul>
    <form method="post" action="add.xqy">
      <label>Coupe <input name="name" required="required"/></label>
      <label>Year <input name="year" type="number" required="required"/></label>
      <button>Add</button>
    </form>
    <p>Also <a href="coupes.sjs">as JSON</a>.</p>
  </body>
</html>
